"""Results for other programs: synonym rules for search, and tables."""
