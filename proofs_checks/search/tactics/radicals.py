"""Hoelder's inequality removes a sum of roots: (sqrt(a) + sqrt(b))^2 <= (s + t)*(a/s + b/t) for weights s, t.

Samples choose the weights among a few terms that the roots suggest, and else among their multiples by a
linear form, which is permuted as the terms are.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import partial
from itertools import permutations, product
from math import gcd

import numpy as np

from proofs_checks.kernel.algebra import Form, normal, root_degree, total
from proofs_checks.kernel.steps import Lemma
from proofs_checks.search.forms import atoms_of, constant, excess, numerator, positive, summands
from proofs_checks.search.multipliers.combinations import add_up
from proofs_checks.search.samples import samples
from proofs_checks.search.workspace import PLAIN, Workspace
from symbolic.numeric.samples import Samples
from symbolic.syntax.statement import Statement
from symbolic.syntax.substitution import substitute
from symbolic.syntax.tree import ONE, Add, Node, Rel, Var, rel

_LEAST_VARIABLES, _MOST_TERMS, _MOST_TRIES = 3, 6, 2
_MOST_FITTED, _COEFFICIENTS = 3, (0, 1, 2, 3, 4, 6)
_LIMIT = Var("r")
_Weights = tuple[Form, ...]


def _hoelder(space: Workspace, count: int, k: int, is_added: bool) -> Lemma | None:
    """That t0 + t1 + ... is at least r, or at most, from a last given that holds only k-th powers of them."""
    pairs = [(Var(f"t{i}"), Var(f"s{i}")) for i in range(count)]
    terms, weights = (Add(column) for column in zip(*pairs, strict=True))
    if is_added:
        part, tangent = "s^(K + 1)/t^K", "(K + 1)*s/m^K - K*t/m^(K + 1)"
        bound = Add(tuple(s ** (k + 1) / t**k for t, s in pairs))
        last = "B > 0, B*T^K >= S^(K + 1), S^(K + 1) >= r^K*B", "T >= r"
        needed = [rel(weights ** (k + 1), ">=", _LIMIT**k * bound)]
    else:
        part, tangent = "t^K/s^(K - 1)", "K*m^(K - 1)*t - (K - 1)*m^K*s"
        bound = Add(tuple(t**k / s ** (k - 1) for t, s in pairs))
        last = "r >= 0, B*S^(K - 1) >= T^K, r^K >= B*S^(K - 1)", "T <= r"
        needed = [rel(_LIMIT, ">=", 0), rel(_LIMIT**k, ">=", bound * weights ** (k - 1))]

    def work(inner: Workspace) -> bool:
        each = f"{part} >= {tangent}".replace("K", str(k))
        shown = [inner.infer("t > 0, s > 0, m > 0", each, t=t, s=s, m=terms / weights) for t, s in pairs]
        add_up(inner, [(ONE, formula) for formula in shown if isinstance(formula, Rel)])
        given = f"T > 0, S > 0, {last[0]}".replace("K", str(k))
        return bool(inner.infer(given, last[1], T=terms, S=weights, B=bound, r=_LIMIT))

    signs = [positive(variable) for pair in pairs for variable in pair]
    return space.lemma(Statement.of(rel(terms, ">=" if is_added else "<=", _LIMIT), [*signs, *needed]), work)


def _rooted_terms(form: Form) -> list[tuple[Form, Form]]:
    """Each product of roots, with its coefficient."""
    groups: dict[Form, list[Form]] = {}
    for term in summands(form):
        roots = Form(Fraction(1), tuple(item for item in term.factors if root_degree(item[0].node)))
        groups.setdefault(roots, []).append(term * roots**-1)
    return [(roots, total(parts)) for roots, parts in groups.items() if roots.factors]


def _weights(roots: Form, coefficient: Form, k: int) -> Iterator[Form]:
    power = normal(roots.node**k)
    outside = coefficient * Form.of(Fraction(1), [(f, int(n / k)) for f, n in power.factors])
    inside = normal((coefficient * roots * outside**-1).node ** k)
    top = Form(Fraction(1), tuple(item for item in outside.factors if item[1] > 0))
    yield from (outside, constant(1), top, outside**2, outside * inside, outside * inside**-1)
    yield top * Form(Fraction(1), tuple((factor, 1) for factor, _ in numerator(inside).factors))


def _orders(terms: Sequence[Form], names: Sequence[str]) -> list[tuple[str, ...]]:
    """For each term, the permutation that turns the first term into it. Empty if one is missing."""
    turns = [(*names[place:], *names[:place]) for place in range(len(names))]
    images = {
        normal(substitute(terms[0].node, dict(zip(names, map(Var, order), strict=True)))): order
        for order in (*permutations(names), *turns)
    }
    return [images[term] for term in terms] if images.keys() >= {*terms} else []


def _fitted(
    terms: Sequence[Form], bases: Sequence[_Weights], limit: Node, k: int, sign: int, points: Samples
) -> Iterator[_Weights]:
    """The multiples of some weights by a linear form that give up least of the goal's slack, at any point."""
    names = sorted(frozenset[str]().union(*(term.node.free for term in terms)))
    if len(names) > _MOST_FITTED or any(points.sign(Var(name)) != 1 for name in names):
        return
    orders, r = _orders(terms, names), points.values(limit)
    t = np.array([points.values(term.node) for term in terms])
    slack = sign * (t.sum(0) - r)
    is_clear = slack > 1e-9 * abs(r)
    if not orders or not is_clear.any():
        return
    forms = [row for row in product(_COEFFICIENTS, repeat=len(names)) if gcd(*row) == 1]
    linear = np.einsum("fv,tvp->ftp", forms, [[points.columns[name] for name in order] for order in orders])
    ranked = []
    for base in bases:
        s = linear * [points.values(weight.node) for weight in base]
        mean = (s * (t / s) ** (-sign * k)).sum(1) / s.sum(1)
        kept = sign * (s.sum(1) * mean ** (-sign / k) - r) / slack
        least = np.nan_to_num(kept[:, is_clear], nan=1).min(1)
        ranked += [(share, base, row) for share, row in zip(least, forms, strict=True) if share > 0]
    for _, base, row in sorted(ranked, key=lambda item: -item[0])[:1]:
        sums = (Add(tuple(c * Var(name) for c, name in zip(row, order, strict=True))) for order in orders)
        yield tuple(weight * normal(form) for weight, form in zip(base, sums, strict=True))


def by_hoelder(space: Workspace, goal: Rel, depth: int) -> bool:
    atoms = atoms_of(goal)
    degrees = {root_degree(atom) for atom in atoms if not isinstance(atom, Var)}
    if goal.op not in ("<=", ">=") or len(goal.free) < _LEAST_VARIABLES or len(degrees) != 1:
        return False
    k, points, works = degrees.pop(), samples(space, goal), []
    with space.quietly():
        for root in filter(root_degree, atoms):
            if space.signs(root) != {1} and space.prove(positive(root.children[0]), PLAIN):
                space.prove(positive(root), PLAIN)
    for sign in (1, -1) if k and k <= 3 else ():
        assert k
        signed = [(roots, constant(sign) * c) for roots, c in _rooted_terms(excess(goal))]
        terms = [(roots, c) for roots, c in signed if space.context.signs.of(roots * c) == {1}]
        limit = total([*(roots * c for roots, c in terms), constant(-sign) * excess(goal)])
        least = 2 if k == 2 and points.count else 1  # a single square root is for squaring, by samples
        if not least <= len(terms) <= _MOST_TERMS or any(map(root_degree, atoms_of(limit.node**k))):
            continue
        with space.quietly():
            lemma = _hoelder(space, len(terms), k, sign > 0)
        if lemma is None:
            continue
        plain = list(dict.fromkeys(zip(*(_weights(*term, k) for term in terms), strict=True)))
        fitted = _fitted([roots * c for roots, c in terms], plain, limit.node, k, sign, points)
        for weights in (*plain, *fitted) if terms[1:] else [(constant(1),)]:
            values = {f"t{i}": (roots * c).node for i, (roots, c) in enumerate(terms)}
            values |= {f"s{i}": weight.node for i, weight in enumerate(weights)} | {_LIMIT.name: limit.node}
            needed = substitute(lemma.statement.givens[-1], values)
            if not points.fails(needed).any():
                works.append(partial(_apply, lemma=lemma, values=values, needed=needed, depth=depth))
    return space.attempt(
        lambda trial: trial.first(works[:_MOST_TRIES]), once=("hoelder", space.hypotheses, goal)
    )


def _apply(space: Workspace, lemma: Lemma, values: dict[str, Node], needed: Node, depth: int) -> bool:
    assert isinstance(needed, Rel)
    weights = [value for name, value in values.items() if name.startswith("s")]
    space.note(f"by Hoelder's inequality with the weights {', '.join(['{}'] * len(weights))}:", *weights)
    return space.prove(positive(excess(needed), strict=False), depth) and bool(
        space.instantiate(lemma, values)
    )
