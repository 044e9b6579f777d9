"""Kernels, threads, and all that touches numba's internals."""
