from symbolic import Claim, Group

result = Group(
    "group-hides-citation",
    [
        Claim("easy", show="x^2 >= 0"),
        Claim("trusted", cited="folklore", let="n: integer", given="n >= 1", show="sin(n)^2 > 10^(-60)"),
    ],
)
