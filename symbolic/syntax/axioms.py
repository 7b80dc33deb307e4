"""The facts that the kernel takes as true. Each is property-tested, and `symbolic.facts` offers it to proofs.

Add a fact only if it cannot be derived: it is part of what every verdict trusts.
"""

from __future__ import annotations

from functools import cache

from symbolic.syntax.parser import parse_formula, parse_formulas
from symbolic.syntax.statement import Statement, Variable, arities

_RANGE = "a, b"
_SUM = "Sum(f[i], (i, a, b))"
_OTHER = "Sum(g[i], (i, a, b))"
_PRODUCT = "Product(f[i], (i, a, b))"

# name: (integers, given, show)
AXIOMS: dict[str, tuple[str, str, str]] = {
    # Exponential and logarithm
    "exp_zero": ("", "", "exp(0) = 1"),
    "exp_sum": ("", "", "exp(u + v) = exp(u)*exp(v)"),
    "exp_multiple": ("", "", "exp(v*u) = exp(u)^v"),
    "exp_tangent": ("", "", "exp(u) >= 1 + u and (u = 0 or exp(u) > 1 + u)"),
    "exp_log": ("", "u > 0", "exp(log(u)) = u"),
    "log_exp": ("", "", "log(exp(u)) = u"),
    "log_one": ("", "", "log(1) = 0"),
    "log_product": ("", "u > 0, v > 0", "log(u*v) = log(u) + log(v)"),
    "log_power": ("", "u > 0", "log(u^v) = v*log(u)"),
    "log_tangent": ("", "u > 0", "log(u) <= u - 1 and (u = 1 or log(u) < u - 1)"),
    "log_order": ("", "u > 0, v > 0", "(u >= v or log(u) < log(v)) and (u < v or log(u) >= log(v))"),
    "exp_order": ("", "", "(u >= v or exp(u) < exp(v)) and (u < v or exp(u) >= exp(v))"),
    "xlogx_zero": ("", "u = 0", "xlogx(u) = 0"),
    "xlogx_positive": ("", "u > 0", "xlogx(u) = u*log(u)"),
    "xlogy_zero": ("", "u = 0", "xlogy(u, v) = 0"),
    "xlogy_positive": ("", "v > 0", "xlogy(u, v) = u*log(v)"),
    # Powers
    "power_exp": ("", "u > 0", "u^v = exp(v*log(u))"),
    "power_of_zero": ("", "u = 0, v > 0", "u^v = 0"),
    "power_nonnegative": ("", "u >= 0, v >= 0", "u^v >= 0"),
    "power_of_power": ("", "u >= 0, v >= 0, w >= 0", "u^(v*w) = (u^v)^w"),
    "power_of_product": ("", "u >= 0, v >= 0, w >= 0", "(u*v)^w = u^w*v^w"),
    "power_step": ("n", "n >= 0", "u^(n + 1) = u*u^n"),
    # Absolute value, extremes and rounding
    "abs_cases": ("", "", "(u >= 0 and abs(u) = u) or (u < 0 and abs(u) = -u)"),
    "min_cases": ("", "", "(u <= v and min(u, v) = u) or (u > v and min(u, v) = v)"),
    "max_cases": ("", "", "(u >= v and max(u, v) = u) or (u < v and max(u, v) = v)"),
    "step_cases": ("", "", "(u > 0 and step(u) = 1) or (u <= 0 and step(u) = 0)"),
    "floor_bounds": ("", "", "floor(u) <= u < floor(u) + 1"),
    "ceiling_bounds": ("", "", "ceiling(u) - 1 < u <= ceiling(u)"),
    "integer_gap": ("m, n", "", "m >= n or m + 1 <= n"),
    # Trigonometric and hyperbolic functions
    "sin_cos_zero": ("", "", "sin(0) = 0 and cos(0) = 1"),
    "sin_cos_right_angle": ("", "", "sin(pi/2) = 1 and cos(pi/2) = 0"),
    "sin_cos_squares": ("", "", "sin(u)^2 + cos(u)^2 = 1"),
    "sin_cos_negated": ("", "", "sin(-u) = -sin(u) and cos(-u) = cos(u)"),
    "sin_cos_sum": (
        "",
        "",
        "sin(u + v) = sin(u)*cos(v) + cos(u)*sin(v) and cos(u + v) = cos(u)*cos(v) - sin(u)*sin(v)",
    ),
    "sin_positive": ("", "0 < u < pi", "sin(u) > 0"),
    "tan_quotient": ("", "cos(u) != 0", "tan(u) = sin(u)/cos(u)"),
    "atan_inverse": ("", "", "-pi/2 < atan(u) < pi/2 and sin(atan(u)) = u*cos(atan(u))"),
    "atan_values": ("", "", "atan(0) = 0 and atan(1) = pi/4"),
    "atan_negated": ("", "", "atan(-u) = -atan(u)"),
    "asin_inverse": ("", "-1 <= u <= 1", "-pi/2 <= asin(u) <= pi/2 and sin(asin(u)) = u"),
    "asin_values": ("", "", "asin(0) = 0 and asin(1) = pi/2 and asin(-1) = -pi/2"),
    "acos_asin": ("", "-1 <= u <= 1", "acos(u) = pi/2 - asin(u)"),
    "sinh_exp": ("", "", "sinh(u) = (exp(u) - exp(-u))/2"),
    "cosh_exp": ("", "", "cosh(u) = (exp(u) + exp(-u))/2"),
    "tanh_exp": ("", "", "tanh(u) = (exp(2*u) - 1)/(exp(2*u) + 1)"),
    "asinh_log": ("", "", "asinh(u) = log(u + sqrt(u^2 + 1))"),
    "acosh_log": ("", "u >= 1", "acosh(u) = log(u + sqrt(u^2 - 1))"),
    "atanh_log": ("", "-1 < u < 1", "atanh(u) = (log(1 + u) - log(1 - u))/2"),
    # Error function
    "erfc_erf": ("", "", "erfc(u) = 1 - erf(u)"),
    "erf_negated": ("", "", "erf(-u) = -erf(u)"),
    "erf_zero": ("", "", "erf(0) = 0"),
    "erf_range": ("", "", "-1 < erf(u) < 1"),
    "erf_limit": ("", "u >= 1", "erf(u) >= 1 - 1/u"),
    # Gamma function, factorials and binomial coefficients
    "factorial_gamma": ("", "u > -1", "factorial(u) = gamma(u + 1)"),
    "gamma_exp": ("", "u > 0", "gamma(u) = exp(loggamma(u))"),
    "loggamma_values": ("", "", "loggamma(1) = 0 and loggamma(1/2) = log(pi)/2"),
    "loggamma_step": ("", "u > 0", "loggamma(u + 1) = loggamma(u) + log(u)"),
    "digamma_step": ("", "u > 0", "digamma(u + 1) = digamma(u) + 1/u"),
    "trigamma_step": ("", "u > 0", "trigamma(u + 1) = trigamma(u) - 1/u^2"),
    "trigamma_positive": ("", "u > 0", "trigamma(u) > 0"),
    "binomial_gamma": (
        "",
        "u > -1, v > -1, u - v > -1",
        "binomial(u, v) = factorial(u)/(factorial(v)*factorial(u - v))",
    ),
    "binomial_below": ("k", "k < 0", "binomial(u, k) = 0"),
    "binomial_above": ("n, k", "0 <= n < k", "binomial(n, k) = 0"),
    "binomial_zero": ("", "", "binomial(u, 0) = 1"),
    "binomial_step": ("k", "k >= 1", "binomial(u, k) = binomial(u, k - 1)*(u - k + 1)/k"),
    "binomial_pascal": ("k", "", "binomial(u + 1, k) = binomial(u, k) + binomial(u, k - 1)"),
    # Sums and products
    "sum_empty": (_RANGE, "b < a", f"{_SUM} = 0"),
    "sum_last": (_RANGE, "a <= b", f"{_SUM} = Sum(f[i], (i, a, b - 1)) + f[b]"),
    "sum_split": (
        "a, b, c",
        "a - 1 <= c <= b",
        f"{_SUM} = Sum(f[i], (i, a, c)) + Sum(f[i], (i, c + 1, b))",
    ),
    "sum_shift": ("a, b, c", "", f"{_SUM} = Sum(f[i + c], (i, a - c, b - c))"),
    "sum_reversed": (_RANGE, "", f"{_SUM} = Sum(f[a + b - i], (i, a, b))"),
    "sum_constant": (_RANGE, "a <= b + 1", "Sum(c, (i, a, b)) = c*(b - a + 1)"),
    "sum_scaled": (_RANGE, "", f"Sum(c*f[i], (i, a, b)) = c*{_SUM}"),
    "sum_added": (_RANGE, "", f"Sum(f[i] + g[i], (i, a, b)) = {_SUM} + {_OTHER}"),
    "sum_swapped": (
        "a, b, c, d",
        "",
        "Sum(Sum(f[i, j], (j, c, d)), (i, a, b)) = Sum(Sum(f[i, j], (i, a, b)), (j, c, d))",
    ),
    "sum_equal": (_RANGE, "for all i in a..b: f[i] = g[i]", f"{_SUM} = {_OTHER}"),
    "sum_at_most": (_RANGE, "for all i in a..b: f[i] <= g[i]", f"{_SUM} <= {_OTHER}"),
    "sum_below": (_RANGE, "a <= b, for all i in a..b: f[i] < g[i]", f"{_SUM} < {_OTHER}"),
    "sum_one_term": ("a, b, k", "a <= k <= b, for all i in a..b: f[i] >= 0", f"f[k] <= {_SUM}"),
    "product_empty": (_RANGE, "b < a", f"{_PRODUCT} = 1"),
    "product_last": (_RANGE, "a <= b", f"{_PRODUCT} = Product(f[i], (i, a, b - 1))*f[b]"),
}


@cache
def axiom(name: str) -> Statement:
    integers, given, show = AXIOMS[name]
    goal = parse_formula(show)
    families = {f: Variable(f, indices=("i", "j")[:arity]) for f, arity in arities(goal) if arity}
    return Statement.of(goal, parse_formulas(given), integers.split(", "), families)
