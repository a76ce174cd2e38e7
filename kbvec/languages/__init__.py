"""All that depends on a language, and what a word is in any."""
