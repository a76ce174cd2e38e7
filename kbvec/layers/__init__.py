"""The enhancement layers, and the two published methods that they are compared with."""
