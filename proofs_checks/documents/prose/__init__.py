"""Read the sentences around formulas: what each declares, defines, assumes or asserts."""
