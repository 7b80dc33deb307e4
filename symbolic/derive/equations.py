"""The elementary real roots of an equation in one unknown.

For `b/(c - x)^3 - a/x^3` the root is `c/(1 + (b/a)^(1/3))`. SymPy's `solve` gives Cardano's formula
there, and elsewhere complex roots, Lambert's W or no end. A root found here may be spurious.
"""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import reduce

import sympy

from symbolic.derive.region import Expr, Region
from symbolic.derive.writing import as_polynomial, factored, simplified

_MOST_STEPS = 9
_INVERSES = {
    sympy.log: sympy.exp, sympy.sinh: sympy.asinh, sympy.asinh: sympy.sinh, sympy.tanh: sympy.atanh,
    sympy.atanh: sympy.tanh, sympy.tan: sympy.atan, sympy.atan: sympy.tan, sympy.sin: sympy.asin,
    sympy.asin: sympy.sin, sympy.cos: sympy.acos, sympy.acos: sympy.cos, sympy.cosh: sympy.acosh,
    sympy.acosh: sympy.cosh,
}  # fmt: skip


def pieces(expr: Expr, unknowns: set[Expr]) -> Iterator[tuple[Expr, list[Expr]]]:
    """Each form of `expr` without abs, min and max, with the terms that are not negative where it holds."""
    kinks = (
        part
        for part in sympy.postorder_traversal(expr)
        if isinstance(part, sympy.Abs | sympy.Min | sympy.Max)
    )
    kink = next((part for part in kinks if part.free_symbols & unknowns), None)
    if kink is None:
        yield expr, []
        return
    options = [kink.args[0], -kink.args[0]] if isinstance(kink, sympy.Abs) else list(kink.args)
    direction = -1 if isinstance(kink, sympy.Min) else 1
    for option in options:
        needs = [direction * (option - other) for other in options if other is not option]
        for form, more in pieces(expr.xreplace({kink: option}), unknowns):
            yield form, [*needs, *more]


def roots(expr: Expr, x: Expr, region: Region, tangents: list[tuple[Expr, Expr]] | None = None) -> list[Expr]:
    """With a list for `tangents`, `a*log(u) + b = u` gets a point past its last root in place of that root.

    The list then gains u and the point at which the tangent of the logarithm was taken.
    """
    found = [r for form, _ in pieces(expr, {x}) for r in _Solver(x, region, tangents).zeros(form)]
    return list(dict.fromkeys(simplified(root, region) for root in found if region.is_real(root)))


def parts(expr: Expr, x: Expr) -> dict[Expr, Expr]:
    """The coefficient of each distinct term in x, and of 1."""
    found: dict[Expr, Expr] = {}
    for term in sympy.Add.make_args(expr):
        coefficient, part = term.as_independent(x, as_Add=False)
        inner = parts(part, x) if part.is_Add else {part: 1}
        for key, factor in inner.items():
            found[key] = found.get(key, 0) + coefficient * factor
    return {part: coefficient for part, coefficient in found.items() if coefficient != 0}


def _common(exponents: list[Expr]) -> Expr:
    """The greatest exponent of which all are whole multiples, or None."""
    ratios = [sympy.cancel(exponent / exponents[0]) for exponent in exponents]
    return exponents[0] * reduce(sympy.gcd, ratios) if all(r.is_Rational for r in ratios) else None


@dataclass(frozen=True)
class _Solver:
    x: Expr
    region: Region
    tangents: list[tuple[Expr, Expr]] | None
    steps: int = 0

    @property
    def deeper(self) -> _Solver:
        return replace(self, steps=self.steps + 1)

    def zeros(self, expr: Expr) -> list[Expr]:
        x = self.x
        if self.steps > _MOST_STEPS or not expr.has(x) or isinstance(expr, sympy.exp):
            return []
        if expr.is_Mul:
            return [root for factor in expr.args for root in self.zeros(factor)]
        if expr.is_Pow:
            return [] if expr.exp.has(x) or expr.exp.is_negative else self.zeros(expr.base)
        if not expr.is_Add:
            return self.inverted(expr, sympy.S.Zero)
        terms = sorted(
            parts(expr, x).items(), key=lambda item: (item[0] == 1, sympy.default_sort_key(item[0]))
        )
        if len(terms) == 2:
            (first, a), (second, b) = terms
            if found := self.inverted(sympy.powsimp(first / second), -b / a):
                # The quotient loses a root at 0 that the two terms share.
                return [*found, *([sympy.S.Zero] if expr.xreplace({x: sympy.S.Zero}) == 0 else [])]
        top = sympy.numer(factored(sympy.together(expr)))
        factors = [factor.as_base_exp()[0] for factor in sympy.Mul.make_args(top) if factor.has(x)]
        if len(factors) == 1 and factors[0].is_Add:
            return self.irreducible(factors[0])
        return self.deeper.zeros(top)

    def inverted(self, term: Expr, value: Expr) -> list[Expr]:
        """The roots of term = value, where the value does not hold the unknown."""
        x, zeros, sign = self.x, self.deeper.zeros, self.region.sign(value)
        if term == x:
            return [value]
        if term.is_Add:
            return zeros(term - value)
        if term.func in _INVERSES:
            return zeros(term.args[0] - _INVERSES[term.func](value))
        factor, term = term.as_independent(x, as_Add=False)
        if factor != 1:
            return self.deeper.inverted(term, value / factor) if term != 1 else []
        powers = [factor.as_base_exp() for factor in sympy.Mul.make_args(term)]
        if any(exponent.has(x) for _, exponent in powers):
            if sign == -1 or value == 0:
                return []
            return zeros(
                sympy.Add(*(exponent * sympy.log(base) for base, exponent in powers)) - self.log(value)
            )
        common = _common([exponent for _, exponent in powers])
        if common is None or common == 1:
            return []
        base = sympy.Mul(*(base ** sympy.cancel(exponent / common) for base, exponent in powers))
        if sign == -1:
            return zeros(base + (-value) ** (1 / common)) if common.is_odd else []
        root = value ** (1 / common)
        return zeros(base - root) + (zeros(base + root) if common.is_even else [])

    def log(self, value: Expr) -> Expr:
        return sympy.log(simplified(value, self.region))

    def irreducible(self, expr: Expr) -> list[Expr]:
        """Of a sum that does not factor: as a polynomial in the unknown, or in one function of it."""
        x = self.x
        if expr.is_polynomial(x):
            return self.polynomial(sympy.Poly(expr, x))
        inner = sorted(_outermost(expr, x), key=sympy.default_sort_key)
        y = sympy.Dummy(real=True)
        bases, exponents = zip(*(part.as_base_exp() for part in inner), strict=True)
        if set(bases) == {x}:
            exponents = (*exponents, sympy.S.One)
        if len(set(bases)) == 1 and (unit := _common(list(exponents))) is not None:
            unit = -unit if unit.could_extract_minus_sign() else unit
            powers = {
                part: y ** sympy.cancel(part.as_base_exp()[1] / unit)
                for part in (*inner, x)
                if part != x or bases[0] == x
            }
            renamed = sympy.numer(sympy.together(expr.xreplace(powers)))
            if not renamed.has(x) and renamed.is_polynomial(y):
                values = self.polynomial(sympy.Poly(renamed, y))
                return [root for value in values for root in self.deeper.inverted(bases[0] ** unit, value)]
        if inner[1:] and all(isinstance(part, sympy.log) for part in inner):
            terms = parts(as_polynomial(expr, sympy.expand), x)
            rest = terms.pop(sympy.S.One, sympy.S.Zero)
            if set(terms) == set(inner) and (unit := _common(list(terms.values()))) is not None:
                product = sympy.Mul(*(log.args[0] ** sympy.cancel(c / unit) for log, c in terms.items()))
                return self.deeper.zeros(product - sympy.exp(-rest / unit))
        for part in inner:
            if part.is_Pow and part.exp == sympy.S.Half and part.base != x:
                line = expr.xreplace({part: y}).as_poly(y)
                if line is not None and line.degree() == 1:
                    a, b = line.all_coeffs()
                    return self.deeper.zeros(sympy.expand(a**2 * part.base - b**2))
        return [] if self.tangents is None else self.past_logarithm(expr)

    def polynomial(self, polynomial: Expr) -> list[Expr]:
        """A quadratic in the variable or in a power of it."""
        step = math.gcd(*(degree for (degree,) in polynomial.monoms()))
        if not step or polynomial.degree() > 2 * step:
            return []
        c, b, a = (polynomial.nth(k * step) for k in range(3))
        if a == 0:
            values = [-c / b]
        else:
            spread = sympy.sqrt(sympy.factor_terms(as_polynomial(b**2 - 4 * a * c, sympy.expand)))
            values = [(-b + spread) / (2 * a), (-b - spread) / (2 * a)]
        if step == 1:
            return values
        return [root for value in values for root in self.deeper.inverted(self.x**step, value)]

    def past_logarithm(self, expr: Expr) -> list[Expr]:
        """log(u) <= u/m + log(m) - 1, so a*log(u) + b <= u from u = 2*(a*log(2*a) + b) on."""
        x, logs = self.x, [log for log in expr.atoms(sympy.log) if log.has(self.x)]
        terms = parts(as_polynomial(expr, sympy.expand), x)
        rest = terms.pop(sympy.S.One, sympy.S.Zero)
        if len(logs) != 1 or len(terms) != 2 or logs[0] not in terms:
            return []
        weight, (scale, inner) = terms.pop(logs[0]), logs[0].args[0].as_independent(x, as_Add=False)
        ((power, slope),) = terms.items()
        (base, degree), (other, own) = inner.as_base_exp(), power.as_base_exp()
        if base.is_Add and power == x and sympy.diff(base, x, 2) == 0:
            ratio = slope / sympy.diff(base, x)
            rest, slope, power, other = rest - ratio * base.subs(x, 0), ratio, base, base
        a = -weight * degree / (own * slope)
        if base != other or self.region.sign(a) != 1:
            return []
        # Now a*log(u) + b = u, for u = power.
        b = -(rest + weight * sympy.log(scale)) / slope
        for touch in (2 * a, 1 + 2 * a):
            past = 2 * a * self.log(touch) + 2 * b
            # A root of u must have a value.
            if own == 1 or self.region.sign(past) == 1:
                break
        assert self.tangents is not None
        self.tangents.append((power, touch))
        return self.deeper.inverted(power, past)


def _outermost(expr: Expr, x: Expr) -> set[Expr]:
    """The functions of x, and its roots, that sums, products and whole powers are made from."""
    if not expr.has(x) or expr == x:
        return set()
    if expr.is_Add or expr.is_Mul or (expr.is_Pow and expr.exp.is_Integer):
        return set().union(*(_outermost(arg, x) for arg in expr.args))
    return {expr}
