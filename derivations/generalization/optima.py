"""The real t and alpha that SymPy derives from each objective are global minima.

Per axis, every objective is x/t + log(t + c) or w/(2*t^2) + log(t + c), up to a constant. Neither is
convex, so the two lemmas compare a stationary point s with any other t directly.

    (53), (81)  t = eps*N, and eps*sqrt(N*log(N))
    (57), (89)  t = sqrt(K)*mu*N, and mu*sqrt(Z*N*log(N))
    (62)        t = (x + sqrt(x^2 + 2*(K - 1)*x))/2, where x = eps*N
    (65)        t is the positive root of t^3 = K*mu^2*N^2*(t + (K - 1)/2)
    (64)        alpha = (1 + sqrt(1 + 2/rho))/2, where rho = eps*N/K
    (67)        alpha is the positive root of alpha^3 = alpha + 1/(2*rho), where rho = mu*N/sqrt(K)
"""

from derivations.generalization.premises import NOTATION, domain
from symbolic import Bound, Claim, Group, calc, catalog, facts, library
from symbolic.catalog.generalization.printed import PAPER
from symbolic.content.proofs import Proof
from symbolic.syntax.printer import text

_RANGE = "s > 0, t > 0, c >= 0"
_LOG_RATIO = library.log_above.at(u="(t + c)/(s + c)")

linear = Claim(
    "The minimum for DP",
    given=f"{_RANGE}, x = s^2/(s + c)",
    show="x/s + log(s + c) <= x/t + log(t + c)",
    proof=calc(
        "x/s - x/t",
        "= (t - s)/(t + c) - c*(t - s)^2/(t*(s + c)*(t + c))",
        "<= (t - s)/(t + c)",
        ("<= log((t + c)/(s + c))", _LOG_RATIO),
        "= log(t + c) - log(s + c)",
    ),
)
quadratic = Claim(
    "The minimum for GDP",
    given=f"{_RANGE}, w = s^3/(s + c)",
    show="w/(2*s^2) + log(s + c) <= w/(2*t^2) + log(t + c)",
    proof=calc(
        "w/(2*s^2) - w/(2*t^2)",
        "= (t - s)/(t + c) - (s*t + c*(2*t + s))*(t - s)^2/(2*t^2*(s + c)*(t + c))",
        "<= (t - s)/(t + c)",
        ("<= log((t + c)/(s + c))", _LOG_RATIO),
        "= log(t + c) - log(s + c)",
    ),
)

# Viète's roots of a cubic come from the triple angle.
_triple_cos = Claim(
    "The triple angle of cos",
    show="cos(3*a) = 4*cos(a)^3 - 3*cos(a)",
)
circular = Claim(
    "Viète's circular root",
    given="0 <= q <= 1",
    where={"v": "cos(acos(q)/3)"},
    show="v > 0 and 4*v^3 - 3*v = q",
    proof=[
        facts.acos_asin.at(u="q"),
        facts.asin_inverse.at(u="q"),
        "0 <= acos(q)/3 < pi/2",
        library.cos_sign.at(u="acos(q)/3"),
        "v > 0",
        calc("4*v^3 - 3*v", ("= cos(3*(acos(q)/3))", _triple_cos.at(a="acos(q)/3")), "= cos(acos(q))", "= q"),
    ],
)
_triple_cosh = Claim("The triple angle of cosh", show="cosh(3*a) = 4*cosh(a)^3 - 3*cosh(a) and cosh(a) > 0")
hyperbolic = Claim(
    "Viète's hyperbolic root",
    given="q >= 1",
    where={"v": "cosh(acosh(q)/3)"},
    show="v > 0 and 4*v^3 - 3*v = q",
    proof=[_triple_cosh.at(a="acosh(q)/3"), "cosh(acosh(q)) = q"],
)
cubic = Claim(
    "The root of s^3 = y^2*(s + c)",
    given="y > 0, v > 0, 4*v^3 - 3*v = 3*sqrt(3)*c/(2*y)",
    where={"s": "2*y*sqrt(3)*v/3"},
    show="s > 0 and s^3 = y^2*(s + c)",
)


def _bound(key: str) -> Bound:
    return catalog.get(f"{PAPER}/optimal-{key}")


def _roots(y: str, c: str, q: str) -> dict[str, Proof]:
    return {
        "root-1": [circular.at(q=q), cubic.at(y=y, c=c, v=f"cos(acos({q})/3)")],
        "root-2": [hyperbolic.at(q=q), cubic.at(y=y, c=c, v=f"cosh(acosh({q})/3)")],
    }


def _optimum(key: str, proofs: dict[str, Proof]) -> Group:
    parameter, number = key.split("-")
    note = "This is the minimum over the reals. A cover needs an integer t, which each proposition chooses."
    claims = _bound(key).optimality(proofs)
    return Group(
        f"The optimal {parameter.replace('alpha', 'α')} of ({number})", list(claims.values()), note=note
    )


_U, _Y = "sqrt(N*log(N))", "sqrt(K)*mu*N"
_HALF, _ALPHA = "(K - 1)/2", {"s": "alpha_0", "t": "alpha"}

t_53 = _optimum("t-53", {"optimum": linear.at(x="eps*N", s="eps*N", c="0")})
t_57 = _optimum("t-57", {"optimum": quadratic.at(w="K*mu^2*N^2", s=_Y, c="0")})
t_62 = _optimum("t-62", {"stationary": linear.at(x="eps*N", s="t_0", c=_HALF)})
t_65 = _optimum(
    "t-65",
    {
        "stationary": quadratic.at(w="K*mu^2*N^2", s="t_0", c=_HALF),
        **_roots(_Y, _HALF, "3*sqrt(3)*(K - 1)/(4*sqrt(K)*N*mu)"),
    },
)
t_81 = _optimum("t-81", {"optimum": linear.at(x=f"eps*{_U}", s=f"eps*{_U}", c="0")})
t_89 = _optimum("t-89", {"optimum": quadratic.at(w="Z*mu^2*N*log(N)", s="mu*sqrt(N*Z*log(N))", c="0")})


def _near_one(label: str, bound: Bound, rho: str, equation: str, low: str, high: str) -> list[Claim]:
    """What the paper says of the optimal alpha, which is the positive root of `equation`."""
    root = domain(bound).extended(where={"rho": rho}, given=["alpha_0 > 0", equation])
    return [
        Claim(
            f"{label}: alpha tends to 1 from above",
            within=root,
            show="1 < alpha_0 <= 1 + 1/(2*rho)",
            notation=NOTATION,
        ),
        Claim(
            f"{label}: alpha at rho = 1",
            within=root,
            given="rho = 1",
            show=f"{low} < alpha_0 < {high}",
            notation=NOTATION,
        ),
    ]


def _with_figures(key: str, proofs: dict[str, Proof], rho: str, low: str, high: str) -> Group:
    group = _optimum(key, proofs)
    equation = text(group.claims[0].givens[-1])
    group.parts = [*group.parts, *_near_one(group.name, _bound(key), rho, equation, low, high)]
    return group


alpha_64 = _with_figures(
    "alpha-64", {"stationary": linear.at(x="1", c="K/(2*eps*N)", **_ALPHA)}, "eps*N/K", "1.365", "1.375"
)
alpha_67 = _with_figures(
    "alpha-67",
    {
        "stationary": quadratic.at(w="1", c="sqrt(K)/(2*mu*N)", **_ALPHA),
        **_roots("1", "sqrt(K)/(2*mu*N)", "3*sqrt(3)*sqrt(K)/(4*N*mu)"),
    },
    "mu*N/sqrt(K)",
    "1.185",
    "1.195",
)
