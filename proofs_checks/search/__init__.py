"""Finds certificates. Untrusted: a fault here can lose a proof, but never make a false one."""
