"""What starts with a letter: a symbol such as `x_{t+1}`, a constant, or an application such as `f(x)`."""

from __future__ import annotations

from collections.abc import Sequence

from symbolic.latex import calls
from symbolic.latex.cursor import Scripts
from symbolic.latex.grammar import ROUND, Grammar
from symbolic.latex.groups import Bracket, Item, spelling, split, unbraced
from symbolic.latex.labels import as_a_word, is_no_exponent, run_at, upper_index, with_upper_words
from symbolic.latex.names import RAISED, Spelling, core, is_bold, letter_of, name_of
from symbolic.latex.operators import function
from symbolic.latex.reading import Reading
from symbolic.latex.scripts import counts_rounds, indices_of, is_label
from symbolic.latex.symbols import (
    ACCENTS,
    FONTS,
    MARKS,
    OPAQUE_OPERATORS,
    OPERATOR_WORDS,
    RELATIONS,
    SEPARATORS,
    SET_OPERATORS,
)
from symbolic.latex.tokens import PROSE, SPACED, is_digit, is_letter, word_of
from symbolic.sorts.terms import Apply, Gradient
from symbolic.syntax.tree import PI, E, Indexed, Node, Var

_INVERSES = (("-", "1"), ("-", "1", "/", "2"), ("1", "/", "2"))
_EIGENVALUES = (Var("lambda_min"), Var("lambda_max"))
_CONSTANTS = {"e": E, r"\mathrm{e}": E, r"\operatorname{e}": E, r"\pi": PI}
_LISTS = SEPARATORS | RELATIONS | SET_OPERATORS | {"|", r"\|", PROSE}
_DIFFERENCES = (r"\Delta", r"\delta", "d")


def holds_list(group: Bracket) -> bool:
    return any(item.text in _LISTS for item in group.items)


def holds_one_symbol(group: Bracket) -> bool:
    """Nobody writes a product as F(x) or F(1)."""
    items = group.items
    lone = [
        i
        for k, i in enumerate(items)
        if i.text not in ("_", "^", "'") and not (k and items[k - 1].text in "_^")
    ]
    return len(lone) == 1 and (is_letter(lone[0].text) or is_digit(lone[0].text))


def is_an_argument(group: Bracket) -> bool:
    return holds_list(group) or holds_one_symbol(group)


def acronym_at(items: Sequence[Item], k: int) -> str:
    """The capitals from `k` on, if there are several with no space between them and then an argument."""
    run = run_at(items, k)
    group = items[k + len(run)] if k + len(run) < len(items) else None
    is_applied = isinstance(group, Bracket) and group.text == "(" and is_an_argument(group)
    return run if is_applied and run.isupper() and run[1:] else ""


def _begins_a_name(parser: Grammar) -> bool:
    """Whether the letters that come next are one name. Nobody writes a square as NN."""
    reading, run = parser.reading, run_at(parser.items, parser.k)
    if not run[1:] or not reading.in_document or not set(run).isdisjoint(parser.indices):
        return False
    are_arrays = any(letter in reading.arrays or letter in reading.operators for letter in run)
    if acronym_at(parser.items, parser.k):
        return (
            run in reading.words
            or run[0] in reading.initials
            or (len(set(run)) < len(run) and not are_arrays)
        )
    return run in reading.words and not all(letter in reading.arrays for letter in run)


def _variables(law: Var, group: Bracket) -> list[str]:
    """The letters of an argument that stand in no script. In P(A) and P(B), one measure takes two sets."""
    items = group.items
    names = [
        name_of((item.text,))
        for k, item in enumerate(items)
        if is_letter(item.text) and not (k and items[k - 1].text in ("_", "^"))
    ]
    return [] if law.name.isupper() and any(letter_of(name)[:1].isupper() for name in names) else names


def _is_constant(parser: Grammar, stem: Spelling, scripts: Scripts) -> bool:
    if len(stem) > 1 or stem[0] not in _CONSTANTS or scripts.label():
        return False
    name, reading, raised = name_of(stem), parser.reading, scripts.raised()
    if reading.in_document and (counts_rounds(raised) or (raised and MARKS.issuperset(raised))):
        return False
    is_exponential = name == "e" and bool(raised) and raised != ("2",) and name not in reading.iterates
    return is_exponential or not (name in reading.variables or name in parser.indices)


def symbol(parser: Grammar, stem: Spelling, scripts: Scripts, prefix: str = "") -> tuple[Node, Scripts]:
    """The symbol, and the superscript that is left to apply to it."""
    scripts = with_upper_words(parser, stem[0], scripts)
    reading, raised = parser.reading, scripts.raised()
    indices = indices_of(parser, scripts.sub) if scripts.sub else ()
    label, own = (*stem, *(Scripts(scripts.sub).label() if indices is None else ())), "'" * scripts.primes
    is_transposed = raised in ((r"\mathrm{T}",), (r"\operatorname{T}",))
    is_named = (is_label(raised) and not is_transposed) or (
        len(raised) == 1 and raised[0].startswith(r"\mathcal") and name_of(raised) not in parser.indices
    )
    name = prefix + name_of((*label, *own, *(("^{", *raised, "}") if is_named else ())))
    written, rest = (
        (*stem, *(scripts.words() if is_named else scripts.label())),
        Scripts(sup=None if is_named else scripts.sup),
    )
    is_counted = name_of(stem) in reading.iterates and raised not in ((), ("T",), (r"\top",), ("-", "1"))
    is_counted |= raised[:1] == (r"\otimes",) and reading.in_document
    is_counted |= is_no_exponent(parser, stem[0], scripts)
    if rest.sup and not is_transposed and (counts_rounds(raised) or is_counted):
        if not reading.in_document:
            raise parser.refusal(
                "this could be a power or a label: for a power drop the round brackets", rest.sup
            )
        inner = unbraced(rest.sup)
        inner = (
            inner[0].items
            if len(inner) == 1 and isinstance(inner[0], Bracket) and inner[0].text == "("
            else inner
        )
        name += RAISED + "()" * counts_rounds(raised)
        indices, rest = (*(indices or ()), upper_index(parser, inner)), Scripts()
    node = Indexed(name, indices) if indices else Var(name)
    reading.spellings.setdefault(node, written)
    reading.letters[name] = stem[0] if len(stem) == 1 else "".join(stem)
    return node, rest


def _stem(parser: Grammar) -> Spelling | Node:
    """A letter with its font and accents. Scripts that stand inside those are put back after it."""
    first = parser.pop()
    if first.text not in ACCENTS | FONTS:
        return spelling([first])
    inner = unbraced(parser.argument(first))
    is_averaged = first.text in ACCENTS and any(item.text == "^" for item in inner)  # as the mean of a square
    if is_letter(inner[0].text) and not is_averaged and (len(inner) == 1 or inner[1].text in ("_", "^", "'")):
        scripts = parser.within(inner[1:])
        scripts.scripts()
        if not scripts.next.text and (len(inner) == 1 or parser.next.text != inner[1].text):
            parser.items[parser.k : parser.k] = inner[1:]
            return (f"{first.text}{{{inner[0].text}}}",)
    sort = "object" if first.text in FONTS else "number"
    return parser.notation(first.text + "{#1}", parser.loosely(inner), sort=sort)  # type: ignore[arg-type]


def bracket_after(parser: Grammar) -> Bracket | None:
    """The round, square or curly bracket that comes next, even within braces or after empty ones."""
    while parser.next.text == "{" and not unbraced(parser.next) and parser.peek(1).text in ("{", *ROUND):
        parser.k += 1
    group = parser.next
    if group.text == "{" and len(inner := unbraced(group)) == 1 and inner[0].text in ROUND:
        group = parser.items[parser.k] = inner[0]
    return group if isinstance(group, Bracket) and group.text in ROUND and group.items else None


def _may_be_an_argument(reading: Reading, stem: str, group: Bracket) -> bool:
    """After a letter that is used both ways. R(T + 1) may be a value of R(t), but p(1 - q) is a product."""
    name, words = name_of((stem,)), spelling(group.items)
    if group.text != "(" or stem in words or name in reading.arrays:
        return False
    letters = {name_of((word,)).lower() for word in words if is_letter(word)}
    is_near = name in reading.applied_nearby and words[:2] not in (("1", "-"), ("1", "+"))
    return is_near or not letters.isdisjoint(reading.arguments.get(name, ()))


def _is_a_matrix(parser: Grammar, letter: str) -> bool:
    return name_of((letter,)) in parser.reading.arrays and letter_of(letter)[:1].isupper()


def _is_call(parser: Grammar, stem: str, node: Node, group: Bracket) -> bool | None:
    """None if the bracket may as well be a factor."""
    reading = parser.reading
    known = reading.bracketing(name_of((stem,)), isinstance(node, Indexed))
    if (holds_list(group) and not (group.text == "[" and known == "product")) or known == "call":
        return True
    if node in _EIGENVALUES and any(is_letter(i.text) and _is_a_matrix(parser, i.text) for i in group.items):
        return True
    if group.text != "(" and stem in (r"\mu", r"\nu") and "measures" in reading.topics:
        return True
    if name_of((stem,)) in parser.indices and not isinstance(node, Indexed) and not holds_one_symbol(group):
        return False
    if known == "product":
        if reading.in_document and holds_one_symbol(group) and len(group.items) == 1:
            return True
        return None if _may_be_an_argument(reading, stem, group) else False
    if core(stem) in ("f", "g", "h") or stem == r"\Pr" or stem.startswith((r"\mathbb", r"\mathcal")):
        return True
    if word_of(stem):
        return True
    return None if reading.in_document else False


def applied(parser: Grammar, head: Node, group: Bracket) -> Node:
    """`head` at the arguments in a bracket. Any shape of bracket but the round one is part of its name."""
    reading = parser.reading
    if (
        isinstance(head, Var | Indexed)
        and not reading.in_document
        and reading.bracketing(head.name, isinstance(head, Indexed)) != "call"
    ):
        cause = rf"{head.name} is not declared to be a function; for a product write \cdot"
        raise parser.refusal(cause, parser.items[max(0, parser.k - 1)])
    parser.k += 1
    if group.text != "(" and isinstance(head, Var | Indexed):
        name = head.name + ("[]" if group.text == "[" else "{}")
        parser.reading.letters[name] = parser.reading.letters.get(head.name, head.name)
        head = Indexed(name, head.indices) if isinstance(head, Indexed) else Var(name)
    if isinstance(head, Var) and head.name in reading.overloaded and (variables := _variables(head, group)):
        name = f"{head.name}_{{{' '.join(variables)}}}"
        reading.letters[name] = reading.letters.get(head.name, head.name)
        head = Var(name)
    pieces = split(group.items, {","})[0]
    if any(item.text in _LISTS - {","} for item in group.items) or not all(pieces):
        pieces = [list(group.items)]
    node: Node = Apply(head, tuple(map(parser.operand, pieces)))
    following = bracket_after(parser)
    if following and following.text == "(" and is_an_argument(following):
        return applied(parser, node, following)
    return node


def letter(parser: Grammar) -> Node:
    reading, start, first = parser.reading, parser.k, parser.next
    if _begins_a_name(parser):
        end = start + len(run_at(parser.items, start))
        parser.items[start:end] = [as_a_word(parser.items[start:end])]
    stem = _stem(parser)
    if isinstance(stem, Node):
        group = bracket_after(parser)
        return parser.raised(applied(parser, stem, group) if group else stem)
    after_stem, scripts = parser.k, parser.scripts()
    group = bracket_after(parser)
    if special := calls.special(parser, stem[0], scripts, group):
        return special
    declared = reading.bracketing(name_of(stem), bool(scripts.sub))
    if (
        stem == (r"\Gamma",)
        and group
        and not scripts.words()
        and not holds_list(group)
        and declared != "product"
    ) and (declared == "either" or (reading.in_document and "Gamma" not in reading.variables)):
        parser.k = start
        return function(parser, "gamma")
    if _is_constant(parser, stem, scripts):
        return parser.power(_CONSTANTS[stem[0]], scripts)
    if stem[0] in _DIFFERENCES and not scripts.words() and _makes_a_difference(parser, first):
        return parser.notation(stem[0] + " #1", parser.factor())
    if (stem[0] == r"\mathrm{d}" and not group and not scripts.sub) or (
        stem[0] == r"\Pr" and not reading.in_document
    ):
        if reading.in_document and parser.continues():
            return parser.notation("d #1", parser.factor(), sort="object")
        raise parser.refusal(f"{stem[0]} is not a number here: write a plain letter for a variable", first)
    node, rest = symbol(parser, stem, scripts)
    is_operator = stem[0].startswith(r"\operatorname") or word_of(stem[0]) in OPERATOR_WORDS
    is_operator |= stem[0] in OPAQUE_OPERATORS
    if group is None and is_operator and parser.continues() and not rest.sup:
        if not reading.in_document:
            raise parser.refusal(f"{stem[0]} has no meaning here: write a letter in its place", first)
        parser.open.append(first)
        return Apply(node, (parser.product(),))
    if group is None and _acts_on_a_function(parser, stem[0]) and rest.raised() not in (("T",), (r"\top",)):
        return _acting(parser, parser.raised(node, rest) if rest.sup else node)
    is_positive_part = parser.peek(1).text in ("_", "^") and spelling(unbraced(parser.peek(2))) == ("+",)
    is_call = group and not is_positive_part and _is_call(parser, stem[0], node, group)
    is_transposed = rest.raised() in (("T",), (r"\top",))
    if group is None or is_call is False or (is_transposed and not is_an_argument(group)):
        if group and is_bold(stem[0]) and reading.in_document:
            reading.doubts.append(f"the bracket after {stem[0]} may hold an argument")
        return parser.raised(node, rest)
    if rest.sup and is_call is None:
        is_power = rest.raised() == ("2",) or (_is_a_matrix(parser, stem[0]) and rest.raised() in _INVERSES)
        return (
            parser.raised(node, rest)
            if is_power and not holds_one_symbol(group)
            else _labelled(parser, node, rest, group)
        )
    if rest.sup and (rest.raised() != ("2",) or stem[0] == r"\chi"):
        return _labelled(parser, node, rest, group)
    found = applied(parser, node, group)
    if is_call is None and parser.next.text in ("^", "_", "!") and not holds_one_symbol(group):
        # As a product it would be the bracket alone that is raised.
        parser.scripts()
        return parser.kept([first, *parser.items[after_stem : parser.k]], "number")
    return parser.raised(parser.power(found, rest))


def _labelled(parser: Grammar, node: Node, rest: Scripts, group: Bracket) -> Node:
    """A function with a superscript, as in f^{-1}(x) or V^\\pi(s), is another function."""
    assert isinstance(node, Var | Indexed)
    assert rest.sup
    name = node.name + RAISED
    parser.reading.letters[name] = parser.reading.letters[node.name]
    head = Indexed(name, (*node.children, upper_index(parser, unbraced(rest.sup))))
    return parser.raised(applied(parser, head, group))


def _acts_on_a_function(parser: Grammar, stem: str) -> bool:
    """Whether it is an operator and a function follows, as in D^k f and \\mathcal{L} f(x)."""
    reading, following = parser.reading, parser.next
    if not reading.in_document or not is_letter(following.text) or following.gap >= SPACED:
        return False
    name, operand = name_of((stem,)), name_of((following.text,))
    is_usual = stem in ("D", r"\Delta") or stem.startswith(r"\mathcal")
    takes_a_value = name in reading.operators and "(" in (parser.peek(1).text, parser.peek(3).text)
    if not (takes_a_value or is_usual) or name in reading.arrays:
        return False
    known = reading.bracketing(operand, parser.peek(1).text == "_")
    is_bare = known == "call" and parser.peek(1).text not in ("(", "_", "^", "'")
    if name in reading.numbers and not (stem == "D" and is_bare):
        return False
    is_small = letter_of(following.text).islower() and not word_of(following.text)
    is_function = known == "call" or (operand in ("f", "g", "h") and operand not in reading.numbers)
    return is_small and is_function and (is_bare or operand not in reading.arrays)


def _acting(parser: Grammar, operator: Node) -> Node:
    """The operator takes the function, and what it gives takes the argument."""
    stem = _stem(parser)
    assert not isinstance(stem, Node)
    operand, rest = symbol(parser, stem, parser.scripts())
    group = bracket_after(parser)
    if rest.sup:
        operand = parser.notation("{#1}^{#2}", operand, parser.loosely(unbraced(rest.sup)))
    node = parser.notation("#1 #2 ", operator, operand, sort="object")
    return parser.raised(applied(parser, node, group)) if group and group.text == "(" else node


def _makes_a_difference(parser: Grammar, first: Item) -> bool:
    """Whether a \\Delta, \\delta or d belongs to the letter after it, as in \\Delta x."""
    reading, following = parser.reading, parser.next
    if not reading.in_document or not is_letter(following.text) or following.gap >= SPACED:
        return False
    if first.text == "d" and first.gap >= SPACED and not following.gap:
        reading.doubts.append(f"d{following.text} may be a differential")
    name = name_of((first.text,))
    return name not in reading.numbers and reading.bracketing(name, False) != "product"


def gradient(parser: Grammar) -> Node:
    """`\\nabla f(x)`. With scripts or several arguments it is its own function, or unknown notation."""
    sign, first, scripts = parser.pop(), parser.k, parser.scripts()
    if scripts.sub and not parser.continues():
        return parser.raised(symbol(parser, (sign.text,), scripts)[0])
    start = parser.k
    if (is_letter(parser.next.text) or parser.next.text in ACCENTS) and not calls.is_special(
        parser.next.text
    ):
        stem = _stem(parser)
        if not isinstance(stem, Node):
            own = parser.scripts()
            group = bracket_after(parser)
            head, rest = symbol(parser, stem, own)
            raised = spelling(unbraced(parser.peek(2))) if parser.peek(1).text == "^" else ()
            if group and raised and _may_be_a_factor(parser, stem[0], own, group, raised):
                parser.k += 3
                return parser.kept([sign, *parser.items[first : parser.k]])
            if group and not scripts.words() and not rest.sup and not holds_list(group):
                parser.k += 1
                return parser.raised(Gradient(head, parser.loosely(group.items)))
            if not rest.sup and parser.reading.in_document:
                head = _operated(parser, sign, scripts, head)
                return parser.raised(applied(parser, head, group) if group else head)
    parser.k = start
    parser.open.append(sign)
    return _operated(parser, sign, scripts, parser.product())


def _may_be_a_factor(parser: Grammar, stem: str, own: Scripts, group: Bracket, raised: Spelling) -> bool:
    """A vector has no powers, so a bracket with one may be a factor after a number named \\nabla l."""
    if raised in (("T",), (r"\top",), (r"\mathrm{T}",)) or not parser.reading.in_document:
        return name_of(raised) in parser.indices
    is_function = core(stem) == "f" or parser.reading.bracketing(name_of((stem,)), bool(own.sub)) == "call"
    return name_of(raised) in parser.indices or not (is_function or is_an_argument(group))


def _operated(parser: Grammar, sign: Item, scripts: Scripts, operand: Node) -> Node:
    args = [operand]
    marks = [(mark, script) for mark, script in (("_", scripts.sub), ("^", scripts.sup)) if script]
    written = "".join(f"{mark}{{{parser.template(unbraced(script), args)}}}" for mark, script in marks)
    sort = "object" if sign.text != r"\nabla" else "matrix" if scripts.sup else "vector"
    return parser.notation(f"{sign.text}{written} " + ("(#1)" if written else "#1"), *args, sort=sort)  # type: ignore[arg-type]
