import sympy as sp

from symbolic import Claim

j = sp.Idx("j")
result = Claim("sympy-idx", show=sp.Ge(j**2, j, evaluate=False))
