from symbolic import Claim

result = Claim(
    "where-not-captured",
    let="T: integer",
    given="T >= 1",
    where={"w": "exp(-t)"},
    show="T*Sum(w^2, (t, 1, T)) = Sum(w, (t, 1, T))^2",
)
