import sympy as sp

from symbolic import Claim

r = sp.Symbol("r", rational=True)
result = Claim("sympy-rational", show=sp.Ne(r**2, 2, evaluate=False))
