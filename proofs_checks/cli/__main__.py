"""`python -m proofs_checks.cli` is `lemmata`."""

from proofs_checks.cli import main

if __name__ == "__main__":
    main()
