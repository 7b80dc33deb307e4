"""The as-written tree, with its readers and printers."""
