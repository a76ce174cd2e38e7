"""From a corpus or from vectors to a finished model."""
