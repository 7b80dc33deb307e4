from symbolic import Claim

result = Claim("renyi-zero", let="x: index; p[x], q[x]: distribution", show="renyi(0, p, q) >= 0")
