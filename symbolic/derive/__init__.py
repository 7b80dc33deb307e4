"""Answers that SymPy proposes, such as optimal parameters. None is trusted until it is proved."""
