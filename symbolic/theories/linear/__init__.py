"""A paper's linear algebra without coordinates: identities, inverses, roots, weights, orders, eigenvalues."""

from symbolic.theories.linear.images import Images
from symbolic.theories.linear.reading import needs_words

__all__ = ["Images", "needs_words"]
