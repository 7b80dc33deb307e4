"""Cut a display into rows, and its rows into chains of relations with the remarks beside them."""
