"""One thing that a document has said, with the conditions under which it holds."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property

from proofs_checks.documents import patterns
from symbolic.sorts.matching import match
from symbolic.sorts.parser import parse_formulas
from symbolic.sorts.setting import Definition, Place
from symbolic.sorts.terms import (
    Apply,
    Entropy,
    Expectation,
    Gradient,
    Infinity,
    Member,
    Order,
    Over,
    Probability,
    Property,
    Restricted,
)
from symbolic.syntax.tree import (
    MIRRORED,
    ZERO,
    Add,
    Binder,
    Call,
    Extension,
    Indexed,
    Node,
    Op,
    Pow,
    Rel,
    Var,
    conjuncts,
    literal,
)

_BASE = re.compile(r"(?<![\\a-zA-Z])[a-zA-Z]+")
_LETTERS_OF_ROUNDS = frozenset((*"ijknst", "tau"))
"""What is said at one of these subscripts may be meant for each round."""
_MADE_FROM = re.compile(r"max|min|\\bar|\\overline|\{[-+]\}")
(_LIPSCHITZ_GRADIENT,) = parse_formulas("norm(grad(f, x) - grad(f, y)) <= L*norm(x - y)")
Size = tuple[str, ...]
"""The dimensions of a vector or a matrix, as they are written. Empty if the text gives none."""


@dataclass(frozen=True, eq=False)
class Known:
    formula: Node | None
    """None stands for a hypothesis in words that were not read, such as those of a lemma or a case."""
    place: Place
    certain: bool = True
    """If not, the text only may be saying it here."""
    definition: Definition | None = None
    general: tuple[str, ...] = ()
    """The names at all of whose values it holds, where `provided` does."""
    provided: tuple[Node, ...] = ()
    is_supposed: bool = False
    """Whether it is made for the sake of an argument. Then a letter in its subscripts has one value."""
    is_lasting: bool = False
    """Whether it holds beyond its section."""
    is_passing: bool = False
    """Whether it may be over as soon as the text moves on, as a case or a special value is."""
    is_rule: bool = False
    """Whether it is a recursion, which is used only between members that a step compares."""
    is_bygone: bool = False
    """Whether it was certain until its section ended."""
    is_chosen: bool = False
    """Whether it is a value picked for the matter in hand, and no name for a term."""
    is_a_case: bool = False
    """Whether it stood after "if". A later chain that starts from it is still within that case."""
    may_limit: bool = False
    """Whether it is a condition that may be over. No proof uses it, yet what is shown here stays under it."""
    is_by_chance: bool = False
    """Whether it stands for words such as "with probability 1 - delta". What follows them may not be sure."""
    is_of_entries: bool = False
    """Whether it is about the entries x_i of a vector x. A subscript with no range may count iterates."""
    is_reason: bool = False
    """Whether it is put forward in support of a step, as after "since"."""
    limited: frozenset[str] = frozenset()
    """For a hypothesis in words that were not read, the names that it may speak of.

    For a lemma, those that keep their values for that reason.
    """
    is_partly_read: bool = False
    """For a lemma, whether it has such hypotheses that are not in force here.

    For a hypothesis, whether such words limit its "for all". It then holds at its own letters only.
    """
    sizes: tuple[tuple[str, Size], ...] = ()
    """For a step, those of its vectors and matrices on whose dimensions it depends."""
    variables: tuple[Node, ...] = ()
    """For a step, the symbols that are arbitrary but for its hypotheses, as after "let" in a lemma."""
    under: tuple[Known, ...] = ()
    """For a step, the hypotheses that were in force."""
    essential: tuple[Known, ...] = ()
    """Those of them that it needs even if they share no symbol with it, as a bound on a step size may not."""

    @cached_property
    def names(self) -> frozenset[str]:
        if self.definition:
            return self.definition.free | self.definition.head.free - set(self.definition.parameters)
        return self.formula.free - set(self.general) if self.formula else frozenset()


def is_telling(hypothesis: Known) -> bool:
    """Whether it is a relation that says more than the sign or the kind of one symbol."""
    said = hypothesis.formula
    if not isinstance(said, Rel) or hypothesis.general or whole_symbol(said):
        return False
    if hypothesis.definition:
        return isinstance(hypothesis.definition.head, Var)
    is_sign = said.op != "=" and any(literal(side) == 0 for side in said.children)
    return len(said.free) > 1 or not (is_sign or (said.op == ">=" and literal(said.right) == 1))


def valued(held: Iterable[Known]) -> set[str]:
    """The plain letters that have a value, as lambda has after "choosing lambda = 4t"."""
    said = (known.formula for known in held if known.certain and not known.general)
    heads = (formula.left for formula in said if isinstance(formula, Rel) and formula.op == "=")
    return {head.name for head in heads if isinstance(head, Var)}


def in_force(condition: Known) -> Known:
    """The condition of a sentence as a hypothesis. One after "for all" is marked by an empty name."""
    return replace(condition, general=tuple(filter(None, condition.general)))


def reason_at(place: str) -> str:
    """What `rests_on` lists for a reason that is no step of its own."""
    return f"the reason given at {place}"


def has_any_value(symbol: Node) -> Node:
    """That a symbol may be any real number, so that no sign may be assumed for it."""
    return Property("real", (symbol,))


def is_special(symbol: Node) -> Node:
    """That words which were not understood say something of a symbol."""
    return Property("special", (symbol,))


def special_names(held: Iterable[Known]) -> set[str]:
    said = (known.formula for known in held if isinstance(known.formula, Property))
    return {name for formula in said if formula.name == "special" for name in formula.free}


def is_space(collection: Node) -> bool:
    """Whether it is all of R^d or the like, so that belonging to it limits nothing."""
    while isinstance(collection, Pow):
        collection = collection.base
    return isinstance(collection, Var) and collection.name in (r"\mathbb{R}", r"\mathbb{C}", r"\mathbf{R}")


def subscript_letters(node: Node) -> set[str]:
    return {
        name for part in node.walk() if isinstance(part, Indexed) for i in part.indices for name in i.free
    } & node.free


def plain_letters(node: Node) -> set[str]:
    """The free ones that stand outside all subscripts somewhere."""
    if isinstance(node, Var | Indexed):
        return {node.name}
    return {name for child in node.children for name in plain_letters(child)} & node.free


def is_of_each_round(known: Known, counters: Collection[str]) -> bool:
    """Whether it is a standing hypothesis with those letters only in subscripts, as in E_t[g_t] = 0."""

    def is_outside(node: Node) -> bool:
        if isinstance(node, Var | Indexed):
            return node.name in counters
        return any(is_outside(child) for child in node.children if child not in getattr(node, "law", ()))

    is_standing = not (known.is_supposed or known.is_passing or known.is_a_case or known.is_reason)
    is_standing &= _LETTERS_OF_ROUNDS.issuperset(known.names.intersection(counters))
    return is_standing and not (known.definition or known.provided or is_outside(known.formula or ZERO))


def subjects(formula: Node) -> Iterator[Var | Indexed]:
    """The symbols that stand alone on a side, as eta does in 0 < eta <= 1/L."""
    for part in conjuncts(formula):
        sides = part.children if isinstance(part, Rel) else part.children[:1]
        yield from (side for side in sides if isinstance(side, Var | Indexed))


def is_head(node: Node, *, surely: bool = False) -> bool:
    """Whether a term is one that an equation could define. After `:=` almost any notation is."""
    if surely and isinstance(node, Extension):
        return not isinstance(node, Expectation | Probability | Entropy | Binder | Order | Infinity)
    return isinstance(node, Var | Indexed | Apply)


def with_derived(node: Node) -> set[str]:
    """The letters from which another symbol in `node` seems to be made, as f' is from f and x_max from x.

    Putting another value for such a letter would leave that symbol behind. x^* is a point of its own.
    """
    parts = list(node.walk())
    applied = {part.function for part in parts if isinstance(part, Apply | Gradient)}
    symbols = [part for part in parts if isinstance(part, Var | Indexed)]
    return {
        letter.name
        for letter in symbols
        for other in symbols
        if isinstance(letter, Var)
        and other is not letter
        and letter.name in _BASE.findall(other.name)[:1]
        and (letter in applied or letter.name.isupper() or _MADE_FROM.search(other.name))
    }


def definition_of(equation: Node, place: Place, *, surely: bool = False) -> Definition | None:
    """`h(p) = -p log p` defines h at every p, and `eta_t = 1/t` defines eta at every t."""
    if not isinstance(equation, Rel) or equation.op != "=" or not is_head(equation.left, surely=surely):
        return None
    head, body = equation.left, equation.right
    arguments = (
        [head.args] if isinstance(head, Apply) else [] if isinstance(head, Var | Indexed) else [head.children]
    )
    letters = {a.name for args in arguments for a in args if isinstance(a, Var) and "^" not in a.name}
    if isinstance(head, Apply) and len(head.args) == 1 and isinstance(head.args[0], Extension):
        letters |= {a.name for a in head.args[0].children if isinstance(a, Var)}
    parameters = tuple(sorted((letters - with_derived(body) | subscript_letters(head)) & body.free))
    parts = list(body.walk())
    if any(match(head, part, parameters) is not None or isinstance(part, Order | Infinity) for part in parts):
        return None
    return Definition(head, parameters, body, place)


def of_each_member(known: Known) -> Known | None:
    """A bound on a supremum is one on each of its members, and so is a name for it."""
    said = known.formula
    if isinstance(said, Rel) and said.op == "=" and isinstance(said.left, Var) and not known.provided:
        if (
            isinstance(over := said.right, Over)
            and not over.within
            and over.index in subscript_letters(over.body)
        ):
            return None  # nothing shows which members of the sequence it takes
        is_least = getattr(said.right, "kind", "") in ("inf", "min")
        said, known = Rel("<=" if is_least else ">=", *said.children), replace(known, definition=None)
    if not isinstance(said, Rel) or said.op in ("=", "!=") or known.definition:
        return None
    op: Op = said.op
    term, bound = said.children
    if not isinstance(term, Over):
        op, term, bound = MIRRORED[op], bound, term
    letters, provided = list[str](), list[Node]()
    while isinstance(term, Over) and term.kind in (("sup", "max") if op[0] == "<" else ("inf", "min")):
        letters.append(term.index)
        provided += (
            Member(Var(term.index), collection) for collection in term.within if not is_space(collection)
        )
        term = term.body
    if not letters or isinstance(term, Restricted) or not said.free.isdisjoint(letters):
        return None
    general = (*known.general, *letters)
    return replace(
        known, formula=Rel(op, term, bound), general=general, provided=(*known.provided, *provided)
    )


def smoothness_in(known: Known) -> Known | None:
    """That a gradient is Lipschitz, said as an inequality for all x and y."""
    found = match(_LIPSCHITZ_GRADIENT, known.formula, ("f", "L", "x", "y")) if known.formula else None
    points = {point.name for point in (found["x"], found["y"]) if isinstance(point, Var)} if found else set()
    if not found or len(points) != 2 or not points <= set(known.general):
        return None
    formula = Property("smooth", (found["f"], found["L"]))
    if any(not points.isdisjoint(part.free) for part in (formula, *known.provided)):
        return None
    return replace(
        known, formula=formula, general=tuple(name for name in known.general if name not in points)
    )


def is_update(made: Definition) -> bool:
    """Whether it gives a member of a sequence by the round before."""
    return isinstance(made.head, Indexed) and (
        made.name in made.body.free or any(isinstance(index, Add) for index in made.head.indices)
    )


def is_range(formula: Node) -> bool:
    """Whether it only relates plain symbols by arithmetic, as 0 < eta <= 1/L does."""
    return (
        all(
            isinstance(part, Rel) and part.size <= 12 and (any(subjects(part)) or isinstance(part.left, Call))
            for part in conjuncts(formula)
        )
        and formula.is_scalar
    )


def projected(term: Node) -> tuple[Node, Node] | None:
    """The point and the set of a term such as Pi_K(y)."""
    match term:
        case Apply(Indexed(name, (collection,)), (point,)) if patterns.A_PROJECTION.fullmatch(name):
            return point, collection
    return None


def whole_symbol(formula: Node) -> Node | None:
    """The symbol that `formula` says is an integer."""
    match formula:
        case Rel("=", Call("floor", (Var() | Indexed() as symbol,)), same) if symbol is same:
            return symbol
    return None


def is_marker(formula: Node) -> bool:
    return isinstance(formula, Property) and formula.name in ("real", "special")
