"""What a standard notion says of a symbol: a Lipschitz gradient, a subgradient, a codomain, a mean."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import groupby, pairwise, product

from proofs_checks.documents import patterns
from proofs_checks.documents.known import Known, is_range, is_special, subscript_letters, whole_symbol
from proofs_checks.documents.parsing import Said
from proofs_checks.documents.prose.descriptions import reworded
from proofs_checks.documents.prose.sentences import Sentence
from symbolic.latex.groups import joined, spelling, split
from symbolic.latex.symbols import RELATIONS, SIGNS
from symbolic.latex.tokens import Token, written
from symbolic.sorts.parser import parse_formulas
from symbolic.sorts.setting import Place
from symbolic.sorts.terms import Apply, Gradient, Inner, Norm, Property
from symbolic.syntax.substitution import fresh, substitute
from symbolic.syntax.tree import ONE, ZERO, Big, Indexed, Mul, Node, Pow, Var, literal, rel
from symbolic.theories.linear.reading import BELOW, is_matrix_notation, looks_like_identity, own_meaning

_ORDERS = {r"\preceq": 1, r"\prec": 1, r"\preccurlyeq": 1, r"\succeq": -1, r"\succ": -1, r"\succcurlyeq": -1}
_SIMPLEX = re.compile(r"\\Delta(?:_\{(\w)\}|\^\{(\w)(?:-1)?\}|\(\[(\w)\]\))")
_BOX = re.compile(r"[\[(].*,.*[\])]\^\{([a-zA-Z])\}")
_WHOLE_RANGE = {ZERO, ONE, *map(Var, "nmNTK")}


def _cut(tokens: Sequence[Token], *signs: str) -> tuple[list[Token], list[Token]]:
    """Before the last of the signs and after it. Both are empty if there is none."""
    at = max((k for k, token in enumerate(tokens) if token.text in signs), default=0)
    return list(tokens[:at]), list(tokens[at + 1 :] if at else ())


def _is_a_square(term: Node) -> bool:
    return any(isinstance(part, Pow) and literal(part.exponent) == 2 for part in term.walk())


def _is_another_weighting(left: Node, right: Node) -> bool:
    """As where the norm with the subscript A is said to be that of A x, or to use the inverse of A."""
    norm = left.base if isinstance(left, Pow) else left
    return isinstance(norm, Norm) and any(
        (isinstance(part, Pow) and part.base is norm.order and (literal(part.exponent) or 0) < 0)
        or (isinstance(part, Norm) and isinstance(part.operand, Mul) and norm.order in part.operand.factors)
        for part in right.walk()
    )


@dataclass(frozen=True)
class Notions:
    """The notions that a sentence applies to one of its formulas."""

    sentence: Sentence
    number: int
    terms: Mapping[int, Sequence[Node]]
    read: Callable[[Sequence[Token]], Said]
    place: Place
    may_be_nonconvex: Callable[[Node], bool]
    may_be_random: Callable[[Node], bool]

    @property
    def tokens(self) -> list[Token]:
        return self.sentence.formulas[self.number].tokens

    def found(self) -> list[Known]:
        is_complex = any(token.text == r"\mathbb{C}" for token in self.tokens)
        marks = [Known(is_special(term), self.place) for term in self.unusual(is_complex=is_complex)]
        if is_complex or patterns.UNUSUAL.search(self.sentence.text):
            return marks
        found = [*self.in_words(), *self.membership(), *self.codomain(), *self.definite(), *self.law()]
        return [*marks, *(replace(k, certain=False) if self.is_narrowed(k.formula) else k for k in found)]

    def unusual(self, *, is_complex: bool) -> Iterator[Node]:
        """An I that is not called the identity, and notations of matrices that may mean something else."""
        words, terms, texts = self.sentence.text, self.terms[self.number], [t.text for t in self.tokens]
        is_named = r"\in" in texts or not (RELATIONS | SIGNS).intersection(texts)
        if is_named and not patterns.NAMES_THE_IDENTITY.search(words):
            yield from filter(looks_like_identity, terms)
        if (is_complex and r"\times" in texts) or patterns.OTHER_KIND.search(words):
            yield from map(own_meaning, terms)
        elif patterns.OTHER_MEANING.search(words):
            yield from (own_meaning(t) for t in terms if any(map(is_matrix_notation, t.walk())))
        elif texts[:1] in ([r"\|"], [r"\lVert"]):
            sides = (self.read(side).terms for side in _cut(self.tokens, "=", r"\coloneqq") if side)
            pairs = (pair for pair in product(*sides) if len(pair) == 2)
            yield from (own_meaning(left) for left, right in pairs if _is_another_weighting(left, right))

    def is_narrowed(self, formula: Node | None) -> bool:
        """Whether a kind or an order of matrices may hold only on a subspace, or at some indices."""
        if not isinstance(formula, Property) or formula.name not in ("symmetric", "psd", BELOW):
            return False
        words, letters = self.sentence.text, subscript_letters(formula)
        if patterns.NARROWS_A_KIND.match(
            words.partition(f"@{self.number}")[2]
        ) or patterns.OTHER_ORDER.search(words):
            return True
        others = (math for k, math in enumerate(self.sentence.formulas) if letters and k != self.number)
        said = (relation for math in others for relation in self.read(math.tokens).relations)
        bounds = (set(bound.children) for bound in said if not whole_symbol(bound))
        ends = (sides - set(map(Var, letters)) for sides in bounds if sides.intersection(map(Var, letters)))
        is_at_some = bool(letters and patterns.AT_SOME_INDICES.search(words))
        return is_at_some or not all(end <= _WHOLE_RANGE for end in ends)

    def between(self, collection: Sequence[Token], term: Node) -> list[Node]:
        """That `term` lies in an interval or the like."""
        at = collection[0].at
        relations = self.read([Token("z", at), Token(r"\in", at), *collection]).relations
        return [substitute(relation, {"z": term}) for relation in relations if is_range(relation)]

    def in_words(self) -> Iterator[Known]:
        text, is_gradient = reworded(self.sentence), [token.text for token in self.tokens[:1]] == [r"\nabla"]
        subjects = self.read(self.tokens[1:]).terms if is_gradient else self.terms[self.number]
        for pattern, meaning in (patterns.OF_GRADIENTS if is_gradient else patterns.NOTIONS).items():
            for found in pattern.finditer(text):
                values = list(self.terms.get(int(found["a"]), ())) if "a" in pattern.groupindex else [ONE]
                end = patterns.KIND_END if meaning in ("symmetric", "psd") else patterns.CLAUSE_END
                opens_a_clause = patterns.CLAUSE_START.search(text[: found.start()])
                if int(found["s"]) != self.number or not (opens_a_clause and end.match(text, found.end())):
                    continue
                if meaning == "within":
                    collection = self.sentence.formulas[int(found["a"])].tokens
                    numbers = (s for s in subjects if collection and isinstance(s, Var | Indexed))
                    yield from (Known(f, self.place) for s in numbers for f in self.between(collection, s))
                if meaning == "within" or len(values) != 1:
                    continue
                for subject in subjects:
                    name = subject.function if isinstance(subject, Apply) and "(s," in meaning else subject
                    yield from self.meant(meaning, name, values)

    def meant(self, meaning: str, subject: Node, values: Sequence[Node]) -> Iterator[Known]:
        """An entry of the tables, with its s, a and b put in."""
        letter = fresh("t", subject.free.union(*(value.free for value in values)))
        names = {"s": subject, "t": Var(letter), **dict(zip("ab", values, strict=False))}
        for formula in parse_formulas(meaning) if "(" in meaning else [Property(meaning, (Var("s"),))]:
            yield Known(substitute(formula, names), self.place, general=(letter,) * ("t" in formula.free))

    def law(self) -> Iterator[Known]:
        """A named distribution says more than its moments, so its variable is marked as special."""
        names, law = _cut(self.tokens, r"\sim")
        said = self.read(names)
        subjects = [s for s in said.terms if isinstance(s, Var | Indexed) and said.is_read and law]
        if said.family and patterns.IID.search(written(self.tokens[len(names)].inner)) and subjects:
            yield Known(Property("independent", (Var(subjects[0].name),)), self.place)
        start = next((k for k, token in enumerate(law) if token.text == "("), 0)
        spelt = patterns.LAW_NAME.fullmatch(written(law[:start]).strip())
        after = self.sentence.text.partition(f"@{self.number}")[2]
        if not spelt or law[-1].text != ")" or not patterns.ENDS_A_LAW.match(after):
            return
        name, values = spelt[1].lower(), self.read(law[start + 1 : -1]).terms
        # The second parameter of a normal law is surely its variance only if it is written as a square.
        is_clear = name[:1] != "n" or values[-1:] == [ONE] or any(map(_is_a_square, values[-1:]))
        if is_clear and all(value.is_scalar and not self.may_be_random(value) for value in values):
            meanings = (
                m for (known, n), m in patterns.LAWS.items() if known.fullmatch(name) and n == len(values)
            )
            for meaning, subject in product(meanings, subjects):
                yield from (*self.meant(meaning, subject, values), Known(is_special(subject), self.place))

    def codomain(self) -> Iterator[Known]:
        start, values = _cut(self.tokens, r"\to")
        names, domain = _cut(start, ":")
        factors = [
            list(run) for is_sign, run in groupby(domain, lambda t: t.text == r"\times") if not is_sign
        ]
        for function in self.read(names).terms if values and factors else ():
            letters = tuple(fresh(f"x_{k}", function.free) for k in range(len(factors)))
            pairs = zip(factors, map(Var, letters), strict=True)
            provided = tuple(bound for factor, letter in pairs for bound in self.between(factor, letter))
            for formula in self.between(values, Apply(function, tuple(map(Var, letters)))):
                yield Known(formula, self.place, general=letters, provided=provided)

    def membership(self) -> Iterator[Known]:
        names, collection = _cut(self.tokens, r"\in")
        for member in self.read(names).terms if collection else ():
            if isinstance(member, Var | Indexed):
                is_slope = collection[0].text == r"\partial"
                yield from (
                    self.subgradient(member, collection) if is_slope else self.entries(member, collection)
                )

    def subgradient(self, member: Node, collection: Sequence[Token]) -> Iterator[Known]:
        match self.read([collection[0]._replace(text=r"\nabla"), *collection[1:]]).terms:
            case [Gradient(function, point) as slope] if not self.may_be_nonconvex(function):
                other = Var(fresh("u", member.free | slope.free))
                tangent = Apply(function, (point,)) + Inner(member, other - point)
                yield Known(rel(Apply(function, (other,)), ">=", tangent), self.place, general=(other.name,))

    def entries(self, member: Var | Indexed, collection: Sequence[Token]) -> Iterator[Known]:
        """Of a point in a simplex or a box."""
        spelt = joined(spelling(split(self.sentence.formulas[self.number].items, {r"\in"})[0][-1]))
        simplex = _SIMPLEX.fullmatch(spelt)
        if not (found := simplex or _BOX.fullmatch(spelt)):
            return
        size = Var("".join(found.groups("")))
        if any(f"{size.name}+1" in written(math.tokens).replace(" ", "") for math in self.sentence.formulas):
            return  # it may have one entry more
        index = Var(fresh("i", member.free | size.free))
        entry = Indexed(member.name, (*member.children, index))
        provided = (rel(ONE, "<=", index), rel(index, "<=", size))
        for bound in [rel(entry, ">=", 0)] if simplex else self.between(_cut(collection, "^")[0], entry):
            yield Known(bound, self.place, general=(index.name,), provided=provided, is_of_entries=True)
        if simplex:
            yield Known(rel(Big("Sum", entry, index.name, ONE, size), "=", 1), self.place)

    def definite(self) -> Iterator[Known]:
        names, bound = _cut(self.tokens, r"\succeq", r"\succ")
        if [token.text for token in bound] == ["0"]:
            yield from (Known(Property("psd", (matrix,)), self.place) for matrix in self.read(names).terms)
        yield from self.ordered()

    def ordered(self) -> Iterator[Known]:
        """Each link of a chain in the Loewner order."""
        signs = [k for k, token in enumerate(self.tokens) if token.text in _ORDERS]
        ends = pairwise([-1, *signs, len(self.tokens)]) if signs else ()
        sides = [self.read(self.tokens[start + 1 : end]) for start, end in ends]
        if all(side.is_read and len(side.terms) == 1 and not side.relations for side in sides):
            for k, pair in zip(signs, pairwise(side.terms[0] for side in sides), strict=True):
                low, high = pair[:: _ORDERS[self.tokens[k].text]]
                is_a_kind = low is ZERO and isinstance(high, Var | Indexed) and pair[1] is low
                if signs[1:] or not is_a_kind:
                    yield Known(Property(BELOW, (low, high)), self.place)
