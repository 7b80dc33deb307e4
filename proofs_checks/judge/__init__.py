"""Reach the verdict on one claim, from the refuter, search and the kernel."""
