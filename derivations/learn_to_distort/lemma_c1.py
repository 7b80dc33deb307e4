"""Lemma C.1, and the form in which Appendix D uses it."""

from symbolic import Claim, calc

lemma_c1 = Claim("Lemma C.1", let="a, b: positive", show="abs(log(a/b)) <= abs(a - b)/min(a, b)")

to_mixture = Claim(
    "The log-ratio to a mixture",
    let="u, v: positive",
    given="0 <= alpha <= 1, abs(u - v) <= r*min(u, v)",
    where={"m": "alpha*u + (1 - alpha)*v"},
    show="abs(log(u/m)) <= (1 - alpha)*r",
    proof=[
        "m >= min(u, v)",
        "r >= 0",
        "abs(u - m) = (1 - alpha)*abs(u - v)",
        "abs(u - m) <= (1 - alpha)*r*min(u, m)",
        calc("abs(log(u/m))", ("<= abs(u - m)/min(u, m)", lemma_c1.at(a="u", b="m")), "<= (1 - alpha)*r"),
    ],
)
