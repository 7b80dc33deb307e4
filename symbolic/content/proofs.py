"""The words in which an author writes a proof. They are plain data, which search follows.

A proof is a hint or a list of hints. A plain string is a formula to establish on the way, and a
claim stands for its use with every variable under its own name. Whatever a hint leaves open goes
to search.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Protocol, TypeAlias, Union, runtime_checkable

from symbolic.syntax.errors import ReadError

Proof: TypeAlias = Union["Hint", "_Citable", str, Sequence["Proof"]]
_LINK = re.compile(r"\s*(<=|>=|==|=|<|>|≤|≥)(.*)", re.DOTALL)


@runtime_checkable
class _Citable(Protocol):
    """A claim, which stands in a proof for its use with every variable under its own name."""

    def at(self) -> Hint: ...


class Hint:
    """One step of a written proof."""


@dataclass(frozen=True)
class Have(Hint):
    formula: str
    by: tuple[Hint, ...]
    label: str = ""


@dataclass(frozen=True)
class Link:
    op: str
    term: str
    by: tuple[Hint, ...]


@dataclass(frozen=True)
class Calc(Hint):
    start: str
    links: tuple[Link, ...]
    label: str = ""


@dataclass(frozen=True)
class Cases(Hint):
    branches: tuple[tuple[str, tuple[Hint, ...]], ...]
    otherwise: tuple[Hint, ...] | None


@dataclass(frozen=True)
class Induct(Hint):
    measure: str
    by: tuple[Hint, ...]


@dataclass(frozen=True)
class Each(Hint):
    indices: str
    by: tuple[Hint, ...]


@dataclass(frozen=True)
class Termwise(Hint):
    by: tuple[Hint, ...]


@dataclass(frozen=True)
class OneTerm(Hint):
    total: str
    at: str


@dataclass(frozen=True)
class GivensAt(Hint):
    terms: tuple[str, ...]
    indices: tuple[str, ...] = ()
    """For each of the last terms, an index of the set that it is a member of."""


def hints(proof: Proof) -> tuple[Hint, ...]:
    """A proof as a flat tuple of hints."""
    if isinstance(proof, Hint):
        return (proof,)
    if isinstance(proof, str):
        return (Have(proof, ()),)
    if isinstance(proof, Sequence):
        return tuple(hint for part in proof for hint in hints(part))
    if not isinstance(proof, _Citable):
        raise ReadError(f"a proof is made of hints, claims and strings, not {type(proof).__name__}")
    return (proof.at(),)


def have(formula: str, *by: Proof, label: str = "") -> Hint:
    """Establish `formula`, with the help of `by`, for the steps that follow."""
    return Have(formula, hints(by), label)


def calc(start: str, *links: str | tuple[Proof, ...], label: str = "") -> Hint:
    """A chain. Each link is a relation sign and a term, alone or in a tuple with its reasons."""
    chain = []
    for link in links:
        written, *by = (link,) if isinstance(link, str) else link
        found = _LINK.fullmatch(written) if isinstance(written, str) else None
        if found is None:
            raise ReadError(f"a link of a chain begins with =, <=, <, >= or >, unlike {written!r}")
        op = {"==": "=", "≤": "<=", "≥": ">="}.get(found[1], found[1])
        chain.append(Link(op, found[2].strip(), hints(by)))
    ops = {link.op[0] for link in chain}
    if not chain or ops >= {"<", ">"}:
        raise ReadError(f"the chain from {start!r} needs links, and all in one direction")
    return Calc(start, tuple(chain), label)


def cases(*branches: str | tuple[Proof, ...], otherwise: Proof | None = None) -> Hint:
    """Prove the current goal in each case: a condition, alone or in a tuple with its proof.

    `otherwise` proves it where no condition holds. Without it the conditions must be exhaustive.
    """
    split = []
    for branch in branches:
        condition, *by = (branch,) if isinstance(branch, str) else branch
        if not isinstance(condition, str):
            raise ReadError("a case begins with its condition")
        split.append((condition, hints(by)))
    return Cases(tuple(split), None if otherwise is None else hints(otherwise))


def induct(measure: str, *by: Proof) -> Hint:
    """Prove the whole claim by strong induction on an integer measure; see `smaller`."""
    return Induct(measure, hints(by))


def each(indices: str, *by: Proof) -> Hint:
    """Carry out `by` at any value of the indices ("b", "x, b", "j in 1..t"), and keep what it shows."""
    return Each(indices, hints(by))


def termwise(*by: Proof) -> Hint:
    """Compare sums over one range term by term; `by` may speak of the index."""
    return Termwise(hints(by))


def one_term(total: str, at: str = "") -> Hint:
    """A sum of non-negative terms is at least its term `at`, by default the sum's own index."""
    return OneTerm(total, at)


def givens_at(*terms: str, **members: str) -> Hint:
    """Take all that is known "for all" at the given integers, outermost index first.

    With a keyword, as in `x="k"`, only what is known throughout that index's set is taken.
    """
    return GivensAt((*terms, *members.values()), tuple(members))


def walk(proof: Sequence[Hint]) -> Iterator[Hint]:
    """Every hint of a proof, at any depth."""
    for hint in proof:
        yield hint
        match hint:
            case Have() | Induct() | Each() | Termwise():
                yield from walk(hint.by)
            case Calc():
                yield from walk([inner for link in hint.links for inner in link.by])
            case Cases():
                yield from walk(
                    [*(inner for _, by in hint.branches for inner in by), *(hint.otherwise or ())]
                )
