import sympy as sp

from symbolic import Claim

z = sp.Symbol("z", complex=True)
result = Claim("sympy-complex", show=sp.Eq(sp.Abs(z) ** 2, z**2, evaluate=False))
