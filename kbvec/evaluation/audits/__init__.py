"""Is a gain real? Tests that take something out of the knowledge base."""
