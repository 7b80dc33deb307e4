"""The values of trees at given numbers, for people to read. No verdict depends on them."""
