"""What corpus work and training share to be fast: Numba helpers, and pools of workers."""
