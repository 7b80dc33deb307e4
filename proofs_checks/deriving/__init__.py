"""Answers to questions: `symbolic.derive` proposes one, it becomes claims, and the kernel decides them."""
