"""Points that satisfy a list of givens, for the refuter, for search and for deriving."""
