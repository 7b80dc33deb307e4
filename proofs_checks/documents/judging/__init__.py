"""Prove one step of a document, or find it suspect."""
