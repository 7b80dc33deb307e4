"""What a standard notion says of a symbol: a Lipschitz gradient, a subgradient, a codomain, a mean."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Mapping, Sequence

from proofs_checks.documents import patterns
from proofs_checks.documents.known import Known, is_range
from proofs_checks.documents.parsing import Said
from proofs_checks.documents.prose.sentences import Sentence
from symbolic.latex.groups import joined, spelling, split
from symbolic.latex.tokens import Token
from symbolic.sorts.parser import parse_formulas
from symbolic.sorts.setting import Place
from symbolic.sorts.terms import Apply, Gradient, Inner, Property
from symbolic.syntax.substitution import fresh, substitute
from symbolic.syntax.tree import ONE, Big, Indexed, Node, Var, rel

_Read = Callable[[Sequence[Token]], Said]
_Statement = tuple[Node, tuple[str, ...]]
"""A formula, and the letters at all of whose values it holds."""
_SIMPLEX = re.compile(r"\\Delta(?:_\{(\w)\}|\^\{(\w)(?:-1)?\}|\(\[(\w)\]\))")
_BOX = re.compile(r"[\[(].*,.*[\])]\^\{\w\}")


def _cut(tokens: Sequence[Token], *signs: str) -> tuple[list[Token], list[Token]]:
    """Before the last of the signs and after it. Both are empty if there is none."""
    at = max((k for k, token in enumerate(tokens) if token.text in signs), default=0)
    return list(tokens[:at]), list(tokens[at + 1 :] if at else ())


def _between(read: _Read, collection: Sequence[Token], term: Node) -> list[Node]:
    """That `term` lies in an interval or the like."""
    at = collection[0].at
    relations = read([Token("z", at), Token(r"\in", at), *collection]).relations
    return [substitute(relation, {"z": term}) for relation in relations if is_range(relation)]


def _in_words(
    sentence: Sentence, number: int, terms: Mapping[int, Sequence[Node]], read: _Read
) -> Iterator[_Statement]:
    tokens = sentence.formulas[number].tokens
    is_gradient = [token.text for token in tokens[:1]] == [r"\nabla"]
    subjects = read(tokens[1:]).terms if is_gradient else terms[number]
    for pattern, meaning in (patterns.OF_GRADIENTS if is_gradient else patterns.NOTIONS).items():
        for found in pattern.finditer(sentence.text):
            values = list(terms.get(int(found["a"]), ())) if "a" in pattern.groupindex else [ONE]
            is_whole = not patterns.LIMITS.match(sentence.text[found.end() :].removeprefix(" and"))
            if int(found["s"]) == number and len(values) == 1 and is_whole:
                for subject in subjects:
                    name = subject.function if isinstance(subject, Apply) and "(s," in meaning else subject
                    formulas = parse_formulas(meaning) if "(" in meaning else [Property(meaning, (Var("s"),))]
                    yield from ((substitute(f, {"s": name, "a": values[0]}), ()) for f in formulas)


def _codomain(tokens: Sequence[Token], read: _Read) -> Iterator[_Statement]:
    start, values = _cut(tokens, r"\to")
    names, domain = _cut(start, ":")
    for function in read(names).terms if values and domain else ():
        count = 1 + sum(token.text == r"\times" for token in domain)
        letters = tuple(fresh(f"x_{k}", function.free) for k in range(count))
        value = Apply(function, tuple(map(Var, letters)))
        yield from ((formula, letters) for formula in _between(read, values, value))


def _membership(sentence: Sentence, number: int, read: _Read) -> Iterator[_Statement]:
    math = sentence.formulas[number]
    names, collection = _cut(math.tokens, r"\in")
    if not collection:
        return
    written = joined(spelling(split(math.items, {r"\in"})[0][-1]))
    for member in (term for term in read(names).terms if isinstance(term, Var | Indexed)):
        index = fresh("i", member.free)
        entry = Indexed(member.name, (*member.children, Var(index)))
        if collection[0].text == r"\partial" and "concave" not in sentence.text:
            match read([collection[0]._replace(text=r"\nabla"), *collection[1:]]).terms:
                case [Gradient(function, point) as slope]:
                    other = Var(fresh("u", member.free | slope.free))
                    tangent = Apply(function, (point,)) + Inner(member, other - point)
                    yield rel(Apply(function, (other,)), ">=", tangent), (other.name,)
        elif size := _SIMPLEX.fullmatch(written):
            yield rel(entry, ">=", 0), (index,)
            yield rel(Big("Sum", entry, index, ONE, Var("".join(size.groups("")))), "=", 1), ()
        elif _BOX.fullmatch(written):
            yield from ((f, (index,)) for f in _between(read, _cut(collection, "^")[0], entry))


def _definite(tokens: Sequence[Token], read: _Read) -> Iterator[_Statement]:
    names, bound = _cut(tokens, r"\succeq", r"\succ")
    for matrix in read(names).terms if [token.text for token in bound] == ["0"] else ():
        yield Property("psd", (matrix,)), ()


def described(
    sentence: Sentence, number: int, terms: Mapping[int, Sequence[Node]], read: _Read, place: Place
) -> Iterator[Known]:
    """What the sentence says of its formula of that `number`."""
    tokens = sentence.formulas[number].tokens
    found = [*_in_words(sentence, number, terms, read), *_membership(sentence, number, read)]
    for formula, general in (*found, *_codomain(tokens, read), *_definite(tokens, read)):
        yield Known(formula, place, general=general)
