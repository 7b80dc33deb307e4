"""Proofs as inert data: one subpackage a paper, one module a result."""

__all__: list[str] = []
