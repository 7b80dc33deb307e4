"""What the proofs need to know of the e-th root."""

from symbolic import Claim

subadditive = Claim(
    "A root of a sum",
    given="0 < c <= 1, u >= 0, v >= 0, 0 <= s <= u + v",
    show="s^c <= u^c + v^c",
)
