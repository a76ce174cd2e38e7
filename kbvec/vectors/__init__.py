"""Words with a float32 matrix: look-up, neighbours, file formats and exchange with gensim."""
