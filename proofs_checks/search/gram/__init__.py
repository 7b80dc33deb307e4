"""Inequalities among inner products and norms, which are sums over the coordinates."""
