"""Give each symbol of a step one role: from comments and the document's habits, then from where it stands.

In `norm(x - eta*g)` with eta a number, x and g are vectors.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from copy import copy
from dataclasses import replace

from proofs_checks.documents.known import is_update, subscript_letters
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
    literal,
)

AVERAGES = (terms.Expectation, terms.Covariance, terms.Probability, terms.Entropy, terms.Information)
USUALLY_RANDOM = frozenset((*"UVWXYZ", "xi"))
_USUALLY_FIXED = frozenset((*"ndKLNT", "alpha", "beta", "gamma", "eta", "lambda", "mu", "rho"))
_OPTIMUM = re.compile(r"(?:\\(?:mathbf|boldsymbol)\{)?(?:[fFwx]|\\?theta)\}?[_^]\{(?:\*|\\star)\}")
_TIMES = frozenset(("t", "k", "s", "n", "tau"))
_MATRIX_VALUED = frozenset(("diag", "Diag", "Hess", "Cov", "cov", "adj", "Id"))
_VECTOR_VALUED = frozenset(("vec", "prox", "proj", "Proj", "softmax", "grad"))


def _is_usually_fixed(name: str) -> bool:
    """A constant such as n, or an optimum such as x^*."""
    return name in _USUALLY_FIXED or bool(_OPTIMUM.fullmatch(name))


def has_average(node: Node) -> bool:
    return any(isinstance(part, AVERAGES) for part in node.walk())


def key_of(node: Node) -> Symbol | None:
    """The symbol whose role gives the sort of `node`."""
    if isinstance(node, Apply):
        return key_of(node.function)
    if isinstance(node, Notation):
        return node.template, len(node.args)
    return symbol_of(node) if isinstance(node, Var | Indexed) else None


def _outside(node: Node) -> Iterator[Node]:
    """The subtrees that stand inside no expectation, and the expectations themselves."""
    yield node
    if not isinstance(node, AVERAGES):
        for child in node.children:
            yield from _outside(child)


def _whole_parts(term: Node) -> Iterator[Node]:
    """The symbols that a term such as N + K - 1 is made of."""
    if isinstance(term, Add | Neg) or (isinstance(term, Mul) and len(term.free) == 1):
        yield from (symbol for child in term.children for symbol in _whole_parts(child))
    elif isinstance(term, Var | Indexed | Apply):
        yield term


def _sure_numbers(node: Node) -> Iterator[Node]:
    """The symbols in the limits of a sum, the variable of an integral, and what alone is a denominator."""
    ends = node.children[1:] if isinstance(node, Big | ForAll | Div) else ()
    ends += (Var(node.index),) if isinstance(node, terms.Integral) else ()
    return (symbol for end in ends for symbol in _whole_parts(end) if isinstance(symbol, Var))


def _among_numbers(node: Node, is_number: bool) -> Iterator[Node]:
    """The symbols that are compared, divided by, added to a numeral or the like."""
    places: Sequence[bool] = [False] * len(node.children)
    match node:
        case Var() | Indexed() | Apply():
            yield from [node] * is_number
            return
        case Call("abs") | Notation():
            return
        case Rel(op):
            places = [op not in ("=", "!=") or any(map(_is_plainly_a_number, node.children))] * 2
        case Call():
            places = [True] * len(places)
        case Add(parts):
            places = [is_number or any(map(_is_plainly_a_number, parts))] * len(parts)
        case Pow(_, exponent) if literal(exponent) == 2:
            places = [True, True]
        case Div() | Pow():
            places = [is_number, True]
        case Mul(factors) if all(map(_may_be_a_number, factors)):
            places = [is_number] * len(factors)
        case Neg() | Binder() | terms.Expectation():
            places = [is_number, *places[1:]]
    for child, is_inner_number in zip(node.children, places, strict=True):
        yield from _among_numbers(child, is_inner_number)


def _lone_numbers(formula: Node) -> Iterator[Node]:
    """The symbols that are added to a plain number or compared with one, with no factor."""
    for part in formula.walk():
        if isinstance(part, Add | Rel) and any(map(_is_plainly_a_number, part.children)):
            bare = (child.operand if isinstance(child, Neg) else child for child in part.children)
            yield from (child for child in bare if isinstance(child, Var | Indexed | Apply))


def _is_plainly_a_number(term: Node) -> bool:
    """Whatever the sorts of its symbols."""
    if isinstance(term, Neg | Div | Pow | Big | terms.Expectation):
        return _is_plainly_a_number(term.children[0])
    if isinstance(term, Add | Mul):
        return (any if isinstance(term, Add) else all)(map(_is_plainly_a_number, term.children))
    is_real = isinstance(term, Call) and term.name in ("log", "abs", "floor", "ceiling")
    return is_real or bool(literal(term)) or isinstance(term, terms.Inner | terms.Norm | terms.Probability)


def _may_be_a_number(factor: Node) -> bool:
    return (
        not isinstance(factor, terms.Transpose | terms.Gradient)
        and getattr(factor, "sort", "number") == "number"
    )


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
        self.constants: list[Node] = []
        """The symbols under an expectation that are taken not to be random."""
        self.numbers = {key_of(symbol) for part in self.parts for symbol in _sure_numbers(part)}
        self.numbers |= self._numbers_in(formulas[0])
        self.defined = defined
        # An iterate that stands outside a mean is one that the mean conditions on.
        definitions = [Rel("=", made.head, made.body) for made in defined.definitions if not is_update(made)]
        for formula in (*formulas, *definitions):
            self.numbers |= {key_of(s) for s in _lone_numbers(formula) if not self._is_an_array(s)}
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
        self.equations = [
            f
            for f in (*definitions, *others)
            if isinstance(f, Rel) and f.op == "=" and isinstance(f.left, Var | Indexed)
        ]
        """What the text may be saying a symbol stands for."""
        self._randomness()
        self._integers()

    def renamed(self, letters: Sequence[tuple[str, str]]) -> Sorting:
        """With each new letter in the role of an old one."""
        other = copy(self)
        other.roles = self.roles | {(new, 0): self.roles.get((old, 0), Role()) for new, old in letters}
        return other

    def change(self, symbol: Symbol, **fields: object) -> None:
        self.roles[symbol] = replace(self.roles.get(symbol, Role()), **fields)  # type: ignore[arg-type]

    def habit(self, node: Node) -> Habit:
        return self.habits.get(key_of(node) or ("", 0), Habit())

    def require_no_sum_of_sets(self) -> None:
        """A + B - B is not A, and no theory says what it is."""
        for part in _outside(self.formulas[0]):
            summands = (t.operand if isinstance(t, Neg) else t for t in getattr(part, "terms", ()))
            habits = [self.habit(s) for s in summands if isinstance(s, Var)]
            sets = [habit for habit in habits if habit.sort == "set" and not habit.is_random]
            if isinstance(part, Add) and len(sets) == len(part.terms):
                raise ReadError("sums and differences of sets are not read")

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
            for symbol in _among_numbers(goal, False)
            if not (habit := self.habit(symbol)).is_declared
            and (
                habit.sort == "set"
                or (habit.sort == "vector" and key_of(symbol) not in arrays)
                or (habit.sort == "matrix" and isinstance(symbol, Apply) and not habit.is_capital)
            )
        }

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
        for part in self.parts:
            if (
                isinstance(part, Apply | terms.Gradient)
                and len(part.children) == 2
                and (key := key_of(part.function))
            ) and isinstance(part.function, Var | Indexed):
                self.change(key, takes=self.sorts.of(part.children[1]))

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
            case terms.Trace(operand):
                self._make(operand, "matrix")
            case terms.Over(_, _, _, (collection,)) | terms.Member(_, collection):
                if isinstance(collection, Var | Indexed | Apply) and (key := key_of(collection)):
                    self.change(key, sort="set")
            case Add() | Rel("="):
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

    def _product(self, factors: Sequence[Node]) -> None:
        sorts = list(map(self.sorts.of, factors))
        if "row" in sorts:
            after = [f for f in factors[sorts.index("row") + 1 :] if not self._is_number(f)]
            if after and "vector" not in sorts[sorts.index("row") :]:
                self._make(Mul(tuple(after)), "vector")
        if any(isinstance(factor, Notation) and factor.args[1:] == (Var("T"),) for factor in factors):
            for unsure in filter(None, (key_of(f) for f in factors if not self._is_number(f))):
                self.roles.setdefault(unsure, Role("object"))  # x^T may be a transpose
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

    # Randomness

    def _seems_random(self, node: Node) -> bool:
        is_usual = isinstance(node, Var | Indexed) and node.name in USUALLY_RANDOM
        return self.habit(node).is_random or (is_usual and not self.habit(node).is_fixed)

    def _randomness(self) -> None:
        """All under an expectation is random, unless the goal or the document shows that it is not."""
        averages = [part for part in self.parts if isinstance(part, AVERAGES)]
        if not averages:
            return
        drawn = {name for part in averages for name in drawn_by(part)}
        averaged = [f for f in self.formulas if has_average(f)]
        outside = [
            p for f in (self.formulas[0], *averaged) for p in _outside(f) if isinstance(p, Var | Indexed)
        ]
        counters = {
            n
            for part in self.parts
            if isinstance(part, Indexed)
            for i in part.indices
            if not isinstance(i, Indexed)
            for n in i.free
            if n.islower() or n in "TNK"
        }
        limits = [
            symbol
            for part in self.parts
            if isinstance(part, Big)
            for end in part.children[1:]
            for symbol in _whole_parts(end)
        ]
        functions = [part.function for part in self.parts if isinstance(part, terms.Gradient)]
        fixed = {
            key_of(s)
            for s in (*outside, *limits, *functions, *map(Var, counters))
            if not s.free & USUALLY_RANDOM
        }
        usual = [part for part in self.parts if isinstance(part, Var) and _is_usually_fixed(part.name)]
        fixed |= set(map(key_of, usual))
        fixed |= {symbol for symbol, habit in self.habits.items() if habit.is_fixed}
        fixed -= {
            key_of(part.left)
            for part in self.equations
            if not self.habit(part.left).is_fixed and any(map(self._seems_random, _outside(part.right)))
        }
        fixed = {
            key
            for key in fixed
            if key and key[0] not in drawn and not self.habits.get(key, Habit()).is_random
        }
        for average in averages:
            # Nobody takes the expectation of what holds nothing random.
            inside = {
                key_of(p)
                for child in self.defined.unfold(average).children[:1]
                for p in _outside(child)
                if isinstance(p, Var | Indexed)
            }
            if inside <= fixed:
                unfixed = {key for key in inside if key and (key[0] not in counters or len(inside) == 1)}
                fixed -= unfixed - set(map(key_of, usual)) or unfixed
        for part in dict.fromkeys(part for average in averages for part in average.walk()):
            key = key_of(part)
            if (
                isinstance(part, Var | Indexed)
                and key
                and (part.name not in self.bound or part.name in drawn)
            ):
                if key not in fixed:
                    self.change(key, random=True)
                elif (
                    not self.habit(part).is_fixed and part in (*outside, *usual) and part.name not in counters
                ):
                    self.constants.append(part)
        for symbol, habit in self.habits.items():
            if habit.is_random and symbol[0] not in self.bound:
                self.change(symbol, random=True)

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
        for part in self.parts:
            found: Sequence[Node] = ()
            match part:
                case Big() | ForAll() | terms.Extremum("Maximum" | "Minimum"):
                    found = part.children[1:]
                case Call("factorial" | "binomial", args):
                    found = args[-1:]
                case terms.Expectation(_, _, (Var(name) as time,)) if name in _TIMES and name in subscripts:
                    found = (time,)
                case Pow(Neg(base), exponent) if base is ONE:
                    found = (exponent,)
                case Indexed(_, indices) if symbol_of(part) in ranged:
                    found = [index for index in indices if isinstance(index, Var | Add | Mul)]
            for symbol in (symbol for term in found for symbol in _whole_parts(term)):
                key = key_of(symbol)
                if key and self.roles.get(key, Role()).sort == "number" and not self._is_only_bound(symbol):
                    self.change(key, integer=True)
                    self.counted[symbol] = None

    def _is_only_bound(self, symbol: Node) -> bool:
        return isinstance(symbol, Var) and not any(symbol.name in formula.free for formula in self.formulas)


def drawn_by(average: Node) -> Iterator[str]:
    """The letters that it draws or conditions on, as the x of E_{x ~ P}. The t of E_t is a time."""
    for law in getattr(average, "law", ()):
        is_draw = isinstance(law, Notation) and r"\sim" in law.template
        for part in (
            law.children[: law.template.partition(r"\sim")[0].count("#")]
            if is_draw and isinstance(law, Notation)
            else [law]
        ):
            lead = [part.name] if isinstance(part, Var | Indexed) else part.free
            yield from (name for name in lead if is_draw or name not in _TIMES)
    for condition in getattr(average, "condition", ()):
        if isinstance(condition, Var | Indexed):
            yield condition.name
