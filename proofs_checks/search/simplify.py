"""Rewrites atoms to a simplest form, so that terms that are equal tend to look equal."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import suppress

from proofs_checks.kernel.algebra import Form, Normalizer, normal
from proofs_checks.kernel.context import is_integer, range_of
from proofs_checks.kernel.signs import SignTable
from proofs_checks.kernel.steps import Rejected
from proofs_checks.search.forms import (
    atoms_in,
    atoms_of,
    connected,
    excess,
    is_algebraic,
    is_formula_list,
    is_inequality,
    is_strict,
    linear_in,
    numerator,
    of_factor,
    positive,
    tidy,
    union,
)
from proofs_checks.search.rewrites import LOCAL_RULES, RELATIVE_RULES, kind_of
from proofs_checks.search.summation import is_expectation
from proofs_checks.search.workspace import PLAIN, Workspace
from symbolic import facts
from symbolic.syntax.domain import conditions
from symbolic.syntax.printer import text
from symbolic.syntax.tree import ZERO, Big, ForAll, Indexed, Node, Rel, Var, rel

_MAX_PASSES = 40


class Simplifier:
    """The equations that take some terms and formulas to their simplest forms."""

    def __init__(self, space: Workspace, nodes: Sequence[Node], solve: Sequence[Node] = ()) -> None:
        """`solve` are known equations, each of which may serve to remove an atom."""
        self.space, self.nodes = space, nodes
        self.equations: dict[Node, Rel] = {}
        self.solved: dict[Node, Node] = {}
        """The atom that each of those equations removes."""
        self.form: Callable[[Node], Form] = normal
        self._stuck: set[Node] = set()
        for _ in range(_MAX_PASSES):
            space.effort.check()
            atoms = union(self._atoms(node) for node in nodes)
            if not (
                self._solve(solve, plain=True)
                or self._local(atoms)
                or self._relative(atoms)
                or self._solve(solve)
            ):
                break
            self.form = Normalizer({atom: eq.right for atom, eq in self.equations.items()}).form

    @property
    def rewriting(self) -> tuple[Node, ...]:
        return tuple(self.equations.values())

    def _atoms(self, node: Node) -> tuple[Node, ...]:
        if is_formula_list(node):
            return union(map(self._atoms, node.children))
        if isinstance(node, ForAll):
            return ()
        return atoms_in(self.form(node.left - node.right if isinstance(node, Rel) else node))

    def _local(self, atoms: Sequence[Node]) -> bool:
        changed: set[Node] = set()
        for atom in atoms:
            if atom in self._stuck or isinstance(atom, Var) or not changed.isdisjoint(atoms_of(atom)):
                continue
            rule = LOCAL_RULES.get(kind_of(atom))
            if atom not in self.space.rewrites and rule and (equation := self._try(atom, rule)):
                self.space.rewrites[atom] = equation
            if atom in self.space.rewrites:
                self.equations[atom] = self.space.rewrites[atom]
                changed.add(atom)
            else:
                self._stuck.add(atom)
        return bool(changed)

    def _relative(self, atoms: Sequence[Node]) -> bool:
        before = len(self.equations)
        for atom in atoms:
            rule = RELATIVE_RULES.get(kind_of(atom))
            if (
                rule
                and self.equations.keys().isdisjoint(atoms_of(atom))
                and (equation := self._try(atom, rule, atoms))
            ):
                self.equations[atom] = equation
        return len(self.equations) > before

    def _try(self, atom: Node, rule: Callable[..., Node | None], *more: object) -> Rel | None:
        marks, mark = self.space.marks, f"rewriting {text(atom)}"
        if mark in marks:
            return None
        self.space.marks |= {mark}
        equation = None
        with suppress(Rejected), self.space.quietly():
            equation = self.define(atom) and rule(self.space, atom, *more)
        self.space.marks = marks
        if isinstance(equation, Rel) and normal(equation.left).node is atom not in atoms_of(equation.right):
            return equation
        return None

    def _solve(self, candidates: Sequence[Node], plain: bool = False) -> bool:
        """Remove one atom by an equation among the hypotheses."""
        for equation in candidates:
            assert isinstance(equation, Rel)
            if equation in self.solved or (plain and not all(map(is_algebraic, atoms_of(equation)))):
                continue
            form = self.form(equation.left - equation.right)
            open_factors = [
                f for f, n in form.factors if n > 0 and 0 in self.space.context.signs.of_factor(f)
            ]
            if len(open_factors) != 1:
                continue
            zero = of_factor(open_factors[0])
            # A law about an expectation says on its right side what that comes to.
            stated = [atom for atom in self.form(equation.left).atoms if is_expectation(atom)]
            first = (equation.left,), stated, _coarse_sums(zero.atoms)
            for atom in sorted(zero.atoms, key=lambda a: ([a not in f for f in first], -a.size, text(a))):
                if self._solve_for(atom, zero, equation):
                    self.solved[equation] = atom
                    return True
        return False

    def _solve_for(self, atom: Node, zero: Form, equation: Rel) -> bool:
        space, line = self.space, linear_in(numerator(zero), atom)
        if line is None or not atom.free or 0 in space.context.signs.of(line[0]):
            return False
        value = (-line[1] * line[0] ** -1).node
        if (
            isinstance(atom, Var)
            and atom.name in space.context.integers
            and not space.context.is_integer(value)
        ):
            return False
        if any(isinstance(other, Big) and atom.free <= other.body.free for other in atoms_of(value)):
            return False
        solution = rel(atom, "=", value)
        if not (self.define(solution) and space.arith(rel(zero.node, "=", 0), [equation], self.rewriting)):
            return False
        if not space.arith(solution, [rel(zero.node, "=", 0), rel(line[0].node, "!=", 0)]):
            return False
        self.equations[atom] = solution
        return True

    def define(self, node: Node) -> bool:
        """Show that a rewritten term has a value, mostly because the original one had."""
        space = self.space
        for condition in conditions(node):
            if space.knows(condition):
                continue
            if isinstance(condition, Rel) and self.equations:
                factors = {factor for factor, _ in excess(condition).factors}
                clues = [
                    clue for clue in self._clues() if factors & {f for f, _ in self._excess(clue).factors}
                ]
                if clues and space.arith(condition, clues, self.rewriting):
                    continue
            if not space.prove(condition, PLAIN):
                return False
        return True

    def _clues(self) -> list[Rel]:
        originals = (*self.nodes, *self.equations.values())
        return [c for c in union(map(conditions, originals)) if isinstance(c, Rel) and c.op != "="]

    def _excess(self, relation: Rel) -> Form:
        return self.form(relation.left - relation.right)

    def rewritten(self, node: Node) -> Node:
        """A term or formula after rewriting, shown to have a value."""
        if is_formula_list(node):
            return node.map(self.rewritten)
        if isinstance(node, ForAll):
            return node
        if isinstance(node, Rel):
            result = tidy(Rel(node.op, self._excess(node).node, ZERO))
        else:
            result = self.form(node).node
        if not self.define(result):
            raise Rejected(f"{text(result)} may have no value")
        return result

    def _aligned(self, formula: Node) -> Node:
        """`rewritten`, but with the relation's own sign, so that comparing the two takes no Z3."""
        if not isinstance(formula, Rel):
            return self.rewritten(formula)
        aligned = Rel(formula.op, self._excess(formula).node, ZERO)
        self.define(aligned)
        return aligned

    def conclude(self, goal: Node) -> bool:
        """Show a goal whose rewritten form is known."""
        return self.space.arith(goal, [self._aligned(goal)], self.rewriting)

    def restate(self, known: Node) -> Node:
        """A known formula after rewriting, shown to hold."""
        result = self.rewritten(known)
        if not self.space.arith(self._aligned(known), [known], self.rewriting):
            raise Rejected(f"could not restate {text(known)}")
        return result


def _coarse_sums(atoms: Sequence[Node]) -> list[Node]:
    """The sums that another refines, by an inner sum over a range of its own, as in the tower rule."""
    ranges = {a: {range_of(p) for p in a.walk() if isinstance(p, Big)} for a in atoms if isinstance(a, Big)}
    return [
        atom
        for atom, own in ranges.items()
        if any(own < theirs and range_of(other) == range_of(atom) for other, theirs in ranges.items())
    ]


def _tightened(space: Workspace, hypothesis: Node) -> Node:
    """n > 0 as n >= 1."""
    if isinstance(hypothesis, Rel) and is_strict(hypothesis):
        form = excess(hypothesis)
        if len(form.factors) == 1 and form.factors[0][1] == 1:
            whole = of_factor(form.factors[0][0], 1 if form.coefficient > 0 else -1).node
            if is_integer(whole, space.context.integers) and space.define(whole, PLAIN):
                tight = tidy(rel(whole, ">=", 1))
                gap = space.use(facts.integer_gap, PLAIN, m=0, n=whole)
                if space.arith(tight, [hypothesis, gap]):
                    return tight
    return hypothesis


def _by_factors(space: Workspace, hypothesis: Node) -> list[Node]:
    """An inequality as the signs of its factors, as far as they are known, and what is left."""
    if not isinstance(hypothesis, Rel) or not is_inequality(hypothesis):
        return [hypothesis]
    form, table, signs = excess(hypothesis), space.context.signs, []
    if len(form.factors) < 2 and all(power == 1 for _, power in form.factors):
        return [hypothesis]
    of_atoms = SignTable({key: known for key, known in table.known.items() if key[0][0].is_atom})
    for factor, power in form.factors:
        if (known := table.of_factor(factor)) in ({1}, {-1}):
            signed = of_factor(factor, *known)
            form *= signed**-power
            if len((SignTable() if factor.is_atom else of_atoms).of_factor(factor)) > 1:
                signs.append(positive(signed))
    rest = positive(form, is_strict(hypothesis))
    if all(space.define(part, PLAIN) for part in (*signs, rest)) and space.arith(rest, [hypothesis, *signs]):
        return [*signs, rest]
    return [hypothesis]


def simplify(space: Workspace, *nodes: Node) -> Simplifier:
    """Simplify `nodes`, which have values, together with the hypotheses that bear on them.

    Those hypotheses are replaced by their simplified forms, so call it within an attempt.
    """
    names = frozenset[str]().union(*(node.free for node in nodes))
    seeds = [*union(map(atoms_of, nodes)), *map(Var, names)]
    related = connected(dict.fromkeys((*space.hypotheses, *space.weights)), seeds)
    equations = [h for h in related if isinstance(h, Rel) and h.op == "="]
    simplifier = Simplifier(space, [*nodes, *related], equations)
    restated: dict[Node, list[Node]] = {}
    for hypothesis in related:
        if hypothesis not in simplifier.solved:
            try:
                parts = _by_factors(space, simplifier.restate(hypothesis))
                restated[hypothesis] = [_tightened(space, part) for part in parts]
            except Rejected:
                restated[hypothesis] = [hypothesis]
    # An equation that removed a variable is still needed in sums, which rewriting does not enter.
    remaining = [*map(simplifier.rewritten, nodes), *union(restated.values())]
    for equation, atom in simplifier.solved.items():
        hidden = any(isinstance(a, Big) and atom.free & a.body.free for n in remaining for a in atoms_of(n))
        if isinstance(atom, Big):
            space.weights = tuple(dict.fromkeys((*space.weights, simplifier.equations[atom])))
        elif hidden or not isinstance(atom, Var | Indexed):
            restated[equation] = [simplifier.equations[atom]]
    kept = union(restated.get(h, []) if h in related else [h] for h in space.hypotheses)
    space.hypotheses = tuple(dict.fromkeys(h for h in kept if isinstance(h, ForAll) or atoms_of(h)))
    return simplifier
