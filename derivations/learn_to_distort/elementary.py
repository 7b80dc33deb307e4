"""Steps about roots and means that several proofs share."""

from symbolic import Claim, cases, have, termwise

_increasing = Claim(
    "A root increases", given="c > 0, 0 <= u <= v", show="u^c <= v^c", proof=cases("u = 0", "u > 0")
)

_above_chord = Claim(
    "A root lies above its chord",
    given="0 < c <= 1, 0 <= u <= m, m > 0",
    show="u/m*m^c <= u^c",
    proof=cases("u = 0", ("u > 0", "u^(1 - c) <= m^(1 - c)")),
)

subadditive = Claim(
    "A root of a sum",
    given="0 < c <= 1, u >= 0, v >= 0, 0 <= s <= u + v",
    show="s^c <= u^c + v^c",
    proof=[
        _increasing.at(u="s", v="u + v"),
        cases(
            ("u + v > 0", _above_chord.at(m="u + v"), _above_chord.at(u="v", m="u + v")),
            otherwise=["u = 0", "v = 0"],
        ),
    ],
)

chained = Claim("A bound on one side of a triangle", given="x - y <= z, z <= b", show="x <= y + b")

averaged = Claim(
    "Averaging over the clients",
    let="k: index; x[k], y[k], z[k]: real",
    where={"K": "size_k"},
    given="for all k: x[k] <= y[k] + c*z[k]",
    show="sum(x[k], k)/K <= sum(y[k], k)/K + c*sum(z[k], k)/K",
    proof=have("sum(x[k], k) <= sum(y[k], k) + c*sum(z[k], k)", termwise()),
    notation={"size_k": r"|\mathcal{K}|"},
)
