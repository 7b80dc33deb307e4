"""Give each symbol of a step one role: from comments and the document's habits, then from where it stands.

In `norm(x - eta*g)` with eta a number, x and g are vectors.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from copy import copy
from dataclasses import replace

from proofs_checks.documents.judging.places import (
    among_numbers,
    habit_of,
    is_plainly_a_number,
    key_of,
    lone_numbers,
    outside_means,
    sure_numbers,
    whole_parts,
)
from proofs_checks.documents.judging.randomness import TIMES_OF_MEANS, USUALLY_RANDOM, Randomness
from proofs_checks.documents.known import is_update, plain_letters, subscript_letters
from proofs_checks.documents.steps import Habit
from symbolic.sorts import terms
from symbolic.sorts.inference import Sorts
from symbolic.sorts.roles import Role, Sort
from symbolic.sorts.setting import Setting
from symbolic.sorts.terms import Apply, Notation, Symbol, symbol_of
from symbolic.syntax.errors import ReadError
from symbolic.syntax.tree import (
    ONE,
    Add,
    Big,
    Binder,
    Call,
    Div,
    E,
    ForAll,
    Indexed,
    Mul,
    Neg,
    Node,
    Pow,
    Rel,
    Var,
)
from symbolic.theories.linear.reading import is_order, looks_like_identity

_MATRIX_VALUED = frozenset(("diag", "Diag", "Hess", "Cov", "cov", "adj", "Id"))
_COUNTS_OF_ROUNDS = frozenset("kntKNT")
"""Beside a recursion, these are integers where they stand both in a subscript and outside."""
_LEVELS = frozenset(("alpha", "beta", "gamma", "delta", "epsilon", "eta", "theta", "lambda", "rho", "sigma"))
"""In a subscript these are real parameters, as in the quantile y_alpha."""
_VECTOR_VALUED = frozenset(("vec", "prox", "proj", "Proj", "softmax", "grad"))


class Sorting:
    def __init__(
        self,
        habits: Mapping[Symbol, Habit],
        formulas: Sequence[Node],
        others: Sequence[Node],
        speaks_of_matrices: bool,
        defined: Setting,
    ) -> None:
        """The first of the `formulas` is the goal, and `others` bear on it less."""
        self.habits, self.formulas, self.speaks_of_matrices = habits, formulas, speaks_of_matrices
        self.parts = list(dict.fromkeys(part for formula in formulas for part in formula.walk()))
        self.bound = {part.index for part in self.parts if isinstance(part, Big | ForAll)}
        self.roles: dict[Symbol, Role] = {}
        self.counted: dict[Node, None] = {}
        """The symbols that only the notation shows to be integers."""
        self.numbers = {key_of(symbol) for part in self.parts for symbol in sure_numbers(part)}
        self.numbers |= self._numbers_in(formulas[0])
        self.numbers |= {key_of(factor) for factor in self._multiples_of_identity()}
        # An iterate that stands outside a mean is one that the mean conditions on.
        definitions = [Rel("=", made.head, made.body) for made in defined.definitions if not is_update(made)]
        self.numbers |= {
            key_of(m.head) for m in defined.definitions if is_plainly_a_number(defined.unfold(m.body))
        }
        for formula in (*formulas, *definitions):
            self.numbers |= {key_of(s) for s in lone_numbers(formula) if not self._is_an_array(s)}
        for symbol, habit in habits.items():
            sort = (
                "matrix"
                if symbol[0] in _MATRIX_VALUED
                else "vector"
                if symbol[0] in _VECTOR_VALUED
                else habit.sort
            )
            if sort not in (None, "number") and symbol[0] not in self.bound and symbol not in self.numbers:
                self.roles[symbol] = Role(sort)  # type: ignore[arg-type]
        self._shapes()
        self.parts = list(dict.fromkeys([*self.parts, *(part for other in others for part in other.walk())]))
        chance = Randomness(self.habits, formulas, [*definitions, *others], self.parts, defined)
        self.constants = chance.constants
        """The symbols under an expectation that are taken not to be random."""
        for symbol in chance.random:
            self.change(symbol, random=True)
        self._integers()

    def renamed(self, letters: Sequence[tuple[str, str]]) -> Sorting:
        """With each new letter in the role of an old one."""
        other = copy(self)
        other.roles = self.roles | {(new, 0): self.roles.get((old, 0), Role()) for new, old in letters}
        return other

    def change(self, symbol: Symbol, **fields: object) -> None:
        self.roles[symbol] = replace(self.roles.get(symbol, Role()), **fields)  # type: ignore[arg-type]

    def habit(self, node: Node) -> Habit:
        return habit_of(node, self.habits)

    def require_no_sum_of_sets(self) -> None:
        """A + B - B is not A, and no theory says what it is."""
        for part in outside_means(self.formulas[0]):
            summands = (t.operand if isinstance(t, Neg) else t for t in getattr(part, "terms", ()))
            habits = [self.habit(s) for s in summands if isinstance(s, Var) or self._is_a_set(s)]
            sets = [habit for habit in habits if habit.sort == "set" and not habit.is_random]
            if isinstance(part, Add) and len(sets) == len(part.terms):
                raise ReadError("sums and differences of sets are not read")

    def _is_a_set(self, node: Node) -> bool:
        habit = self.habit(node)
        return habit.sort == "set" and habit.is_capital and key_of(node) not in self.numbers

    def _acts(self, term: Node) -> bool:
        """Whether it is a set, an operator or a multiple of one."""
        last = term.factors[-1] if isinstance(term, Mul) else term
        habit = self.habit(last)
        is_operator = isinstance(last, Var | Indexed) and habit.sort == "object" and habit.is_capital
        return is_operator or self._is_a_set(term)

    # Vectors and matrices

    def _numbers_in(self, goal: Node) -> set[Symbol | None]:
        """Where a symbol stands in the step itself outweighs how the document uses its letter elsewhere."""
        arrays = {
            key_of(inner)
            for part in self.parts
            if terms.space_of(part) or isinstance(part, terms.Inner | terms.Transpose | terms.Gradient)
            for inner in part.walk()
        }
        for part in self.parts:
            vectors = [f for f in getattr(part, "factors", ()) if self.habit(f).sort == "vector"]
            arrays.update(key_of(f) for f in vectors if vectors[1:] and not isinstance(f, Apply))
        return {
            key_of(symbol)
            for symbol in among_numbers(goal, False)
            if not (habit := self.habit(symbol)).is_declared
            and (
                habit.sort == "set"
                or (habit.sort == "vector" and key_of(symbol) not in arrays)
                or (habit.sort == "matrix" and isinstance(symbol, Apply) and not habit.is_capital)
            )
        }

    def _multiples_of_identity(self) -> list[Node]:
        """The L of H <= L I, in the order of matrices."""
        sides = (side for part in self.parts if is_order(part) for side in part.children)
        pairs = (side.factors for side in sides if isinstance(side, Mul) and len(side.factors) == 2)
        return [first for first, last in pairs if looks_like_identity(last) and not self._is_an_array(first)]

    def _is_an_array(self, symbol: Node) -> bool:
        habit = self.habit(symbol)
        return habit.sort in ("vector", "matrix", "object") or habit.is_declared

    def _shapes(self) -> None:
        for _ in range(4):
            before, self.sorts = dict(self.roles), Sorts(Setting(self.roles, lenient=True))
            for part in self.parts:
                self._constrain(part)
            if self.roles == before:
                break
        points = [
            (key, part.children[1])
            for part in self.parts
            if isinstance(part, Apply | terms.Gradient) and len(part.children) == 2
            if isinstance(part.function, Var | Indexed) and (key := key_of(part.function))
        ]
        # The x of "f(x) >= 0 for all x" shows no sort of its own, so a vector elsewhere outweighs it.
        for key, point in sorted(points, key=lambda pair: self.sorts.of(pair[1]) == "vector"):
            self.change(key, takes=self.sorts.of(point))

    def _constrain(self, node: Node) -> None:
        match node:
            case terms.Norm(operand) | terms.Transpose(operand):
                self._make(
                    operand,
                    "matrix"
                    if isinstance(node, terms.Transpose) and self.habit(operand).is_capital
                    else "vector",
                )
            case terms.Inner() | Notation() if isinstance(node, terms.Inner) or terms.space_of(node):
                for operand in node.children[:2]:
                    self._make(operand, "vector")
            case terms.Property("psd" | "symmetric" | "below", sides):
                for side in sides if any(self.sorts.of(s) == "matrix" for s in sides) else ():
                    self._make(side, "matrix", gently=True)
            case terms.Gradient(function, point) if self.sorts.of(point) == "vector":
                for other in self.parts:
                    if isinstance(other, Apply) and other.function is function and len(other.args) == 1:
                        self._make(other.args[0], "vector", gently=True)
            case terms.Trace(operand):
                self._make(operand, "matrix")
            case terms.Over(_, _, _, (collection,)) | terms.Member(_, collection):
                if isinstance(collection, Var | Indexed | Apply) and (key := key_of(collection)):
                    self.change(key, sort="set")
            case Add() | Rel("="):
                self._matrices_among(node.children)
                for sort in ("matrix", "vector"):
                    if sort in map(self.sorts.of, node.children):
                        for child in node.children:
                            self._make(child, sort, gently=True)
                        break
            case Mul(factors):
                self._product(factors)
            case Pow(base, exponent) if base is E:
                for unit in exponent.free & {"i", "j"} - self.bound:
                    if not any(isinstance(part, Indexed) and unit in part.free for part in self.parts):
                        self.change((unit, 0), sort="object")  # the imaginary unit

    def _matrices_among(self, terms: Sequence[Node]) -> None:
        """Beside a matrix, a capital such as I is one too, even under a norm."""
        if "matrix" in map(self.sorts.of, terms):
            for term in (term.operand if isinstance(term, Neg) else term for term in terms):
                last = term.factors[-1] if isinstance(term, Mul) else term
                is_capital = self.habit(last).is_capital and not self.habit(last).is_declared
                if is_capital and (key := key_of(last)) and self.sorts.of(last) == "vector":
                    self.change(key, sort="matrix")

    def _product(self, factors: Sequence[Node]) -> None:
        sorts = list(map(self.sorts.of, factors))
        if "row" in sorts:
            after = [f for f in factors[sorts.index("row") + 1 :] if not self._is_number(f)]
            if after and "vector" not in sorts[sorts.index("row") :]:
                self._make(Mul(tuple(after)), "vector")
        if any(isinstance(factor, Notation) and factor.args[1:] == (Var("T"),) for factor in factors):
            for unsure in filter(None, (key_of(f) for f in factors if not self._is_number(f))):
                self.roles.setdefault(unsure, Role("object"))  # x^T may be a transpose
        # What an operator acts on, or a set is joined to, does not commute with it.
        for k, factor in enumerate(factors):
            base = factor.base if isinstance(factor, Pow) else factor
            if any(map(self._acts, base.terms if isinstance(base, Add) else (base,))):
                for unsure in filter(None, (key_of(f) for f in factors[k + 1 :] if not self._is_number(f))):
                    self.roles.setdefault(unsure, Role("object"))
        # A number would stand in front, so the B of A B^{-1} is a matrix.
        first = next((k for k, sort in enumerate(sorts) if sort in ("matrix", "row")), len(sorts))
        raised = {factor.base for factor in factors if isinstance(factor, Pow)}
        for base in raised.intersection(f.base if isinstance(f, Pow) else f for f in factors[first:]):
            if self.habit(base).is_capital and not self._is_number(base) and (key := key_of(base)):
                self.roles.setdefault(key, Role("matrix"))
        # Capitals that nothing shows to be numbers need not commute, in a paper about matrices.
        capitals = [
            f
            for f in factors
            if self.habit(f).is_capital and not self._is_number(f) and key_of(f) not in self.roles
        ]
        has_array = any(sort in ("vector", "matrix") for sort in sorts)
        if has_array or (self.speaks_of_matrices and len(set(capitals)) > 1):
            for factor in capitals:
                is_random = factor.free <= USUALLY_RANDOM and not has_array
                if (
                    (key := key_of(factor))
                    and not is_random
                    and (has_array is False or factor is not factors[-1])
                ):
                    self.change(key, sort="matrix" if has_array else "object")

    def _is_number(self, node: Node) -> bool:
        """Whether it surely is one."""
        if key := key_of(node):
            return (
                key in self.numbers
                or self.habit(node).sort == "number"
                or (isinstance(node, Var) and node.name in self.bound)
            )
        if isinstance(node, Add | Mul | Neg | Div | terms.Expectation | Big | terms.Over):
            return all(map(self._is_number, node.children[: None if isinstance(node, Add | Mul) else 1])) or (
                isinstance(node, Add) and any(not term.free for term in node.terms)
            )
        return not isinstance(node, terms.Gradient | terms.Transpose | terms.Sealed)

    def _make(self, node: Node, sort: Sort, *, gently: bool = False) -> None:
        """Give `node` that sort. `gently` does so only where nothing shows that it is a number."""
        if isinstance(node, Notation) and node.sort == "object" and key_of(node) not in self.roles:
            self.roles[node.template, len(node.args)] = Role(sort)
        if self.sorts.of(node) not in ("number", "object"):
            return
        match node:
            case Add() | Neg():
                for child in node.children:
                    self._make(child, sort, gently=gently)
            case (
                Div(operand) | terms.Expectation(operand) | terms.Restricted(operand) | terms.Sealed(operand)
            ):
                self._make(operand, sort, gently=gently)
            case terms.Gradient(_, point) if sort == "vector":
                self._make(point, sort, gently=gently)
            case Big("Sum", body) | terms.Over("Sum", body):
                self._make(body, sort, gently=gently)
            case Mul((*_, last)) if sort == "matrix" and looks_like_identity(last):
                self._make(last, sort, gently=gently)
            case Mul(factors) if all(self.sorts.of(factor) in ("number", "object") for factor in factors):
                unsure = [factor for factor in factors if not self._is_number(factor)]
                for factor in unsure if sort == "matrix" else ():
                    if self.habit(factor).is_capital:
                        self._make(factor, sort, gently=gently)
                if unsure or (not gently and factors[-1].free):
                    self._make((unsure or factors)[-1], sort, gently=gently)
            case _ if (key := key_of(node)) and self.sorts.of(node) == "number" and key[0] not in self.bound:
                if (
                    not (key in self.numbers or (gently and self._is_number(node)))
                    and self.roles.get(key, Role()).sort == "number"
                ):
                    self.change(key, sort=sort)

    # Integers

    def _integers(self) -> None:
        ranged = {
            symbol_of(p)
            for b in self.parts
            if isinstance(b, Binder) and b.index in self.bound
            for p in b.body.walk()
            if isinstance(p, Indexed) and b.index in p.free
        }
        subscripts = subscript_letters(self.formulas[0])
        # The k of d_k <= r^k counts rounds, if the text also speaks of a member such as d_{t+1}.
        members = [part for part in self.parts if isinstance(part, Indexed)]
        shifts = ((m.name, i.terms[-1]) for m in members for i in m.indices if isinstance(i, Add))
        stepped = {name for name, shift in shifts if not shift.free}
        rounds = subscripts & plain_letters(self.formulas[0]) & _COUNTS_OF_ROUNDS
        rounds &= {name for member in members if member.name in stepped for name in member.free}
        rounds -= {name for p in self.parts if getattr(p, "name", "") == "real" for name in p.free}
        for part in self.parts:
            found: Sequence[Node] = ()
            match part:
                case Big() | ForAll() | terms.Extremum("Maximum" | "Minimum"):
                    found = part.children[1:]
                case Call("factorial" | "binomial", args):
                    found = args[-1:]
                case terms.Expectation(_, _, (Var(name) as time,)) if (
                    name in TIMES_OF_MEANS and name in subscripts
                ):
                    found = (time,)
                case Pow(Neg(base), exponent) if base is ONE:
                    found = (exponent,)
                case Var(name) if name in rounds:
                    found = (part,)
                case Indexed(_, indices) if symbol_of(part) in ranged:
                    found = [index for index in indices if isinstance(index, Var | Add | Mul)]
                    found = [index for index in found if index.free.isdisjoint(_LEVELS)]
            for symbol in (symbol for term in found for symbol in whole_parts(term)):
                key = key_of(symbol)
                if key and self.roles.get(key, Role()).sort == "number" and not self._is_only_bound(symbol):
                    self.change(key, integer=True)
                    self.counted[symbol] = None

    def _is_only_bound(self, symbol: Node) -> bool:
        return isinstance(symbol, Var) and not any(symbol.name in formula.free for formula in self.formulas)
