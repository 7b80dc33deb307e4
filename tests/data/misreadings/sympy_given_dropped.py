import sympy as sp

from symbolic import Claim

x = sp.Symbol("x", positive=True)
result = Claim("sympy-given-dropped", given=[x > 0], show="x + 1 > 1")
