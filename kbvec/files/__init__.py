"""File plumbing that every reader and writer shares."""
