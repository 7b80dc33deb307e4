"""Linear and semidefinite multipliers, which are sought in floats, made exact and checked by the kernel."""
