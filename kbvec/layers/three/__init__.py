"""Layer III: antonyms, words without edges, and words that the corpus lacks."""
