"""Measures and kinds in LaTeX."""

from symbolic import Claim

LET = "x: index; y: index; p[x], q[x]: distribution; f[x,y]: channel"


def test_measures_are_typeset_in_their_usual_notation():
    latex = Claim("typeset", let=LET, show="KL(p, q) + skewJS(a, p, q) <= H*H(f[1])").latex()
    assert r"\mathrm{KL}(p \,\|\, q) + \mathrm{JS}_{a}(p \,\|\, q) \le H H(f_{1})" in latex
    own = Claim("own", where={"KL(a, b)": "a - b"}, show="KL(u, u) = 0").latex()
    assert r"\|" not in own


def test_kinds_are_put_in_words():
    latex = Claim("kinds", let=LET, show="H(p) >= 0").latex()
    assert "Let $p_{x}$ and $q_{x}$ be distributions. Let $f_{x, y}$ be a channel." in latex
