"""`lemmata bound`."""

from __future__ import annotations

import textwrap
from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated, Any

import typer

from proofs_checks.cli import setting
from proofs_checks.cli.output import Json, emit, emit_json, screen

if TYPE_CHECKING:
    from symbolic.catalog.generalization import Comparison, Row

_MEASURES = ("nats", "generalization", "pac_bayes")
_TABLE_DIGITS, _JSON_DIGITS = 6, 15


def command(
    n: Annotated[str, typer.Option("--n", metavar="N", help="The number of samples.")],
    alphabet: Annotated[str, typer.Option(metavar="Z", help="The number of values that a sample can take.")],
    epsilon: setting.Epsilon = None,
    mu: setting.Mu = None,
    renyi: setting.Renyi = None,
    phi: setting.Phi = None,
    sigma: setting.Sigma = "1/2",
    beta: setting.Beta = "0.05",
    digits: Annotated[
        int | None, typer.Option(metavar="D", help="Significant digits. By default 6, or 15 with --json.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Evaluate the generalization bounds for one setting.

    They hold for an algorithm that ignores the order of its samples. Numbers are read exactly, and
    may be written as 0.1, 1/3, 1e-6 or 10^12.
    """
    from symbolic.catalog.generalization import compare

    digits = digits if digits is not None else _JSON_DIGITS if as_json else _TABLE_DIGITS
    stability = setting.stability(renyi, phi)
    found = compare(
        n, alphabet, epsilon=epsilon, mu=mu, stability=stability, sigma=sigma, beta=beta, digits=digits
    )
    levels = {"epsilon": epsilon, "mu": mu, "renyi": renyi and " ".join(renyi), "phi": phi}
    typed = {"n": n, "alphabet": alphabet, **levels, "sigma": sigma, "beta": beta}
    given = {name: " ".join(value.split()) for name, value in typed.items() if value}
    if as_json:
        emit_json(_document(found, given, digits))
    else:
        emit("\n".join(_report(found, given, digits)))


def _decimal(number: Any, digits: int) -> str | None:
    from symbolic.numeric.precise import decimal

    return None if number is None else decimal(number, digits)


def _best(found: Comparison) -> dict[str, Row | None]:
    return {
        "nats": found.best("nats"),
        "generalization": found.best("generalization"),
        "pac_bayes": found.best("pac_bayes"),
    }


def _document(found: Comparison, given: dict[str, Any], digits: int) -> dict[str, Any]:
    def details(row: Row) -> dict[str, Any]:
        values = {measure: _decimal(getattr(row, measure), digits) for measure in _MEASURES}
        about = {"key": row.key, "id": row.id, "kind": row.kind, "regime": row.regime, "needs": row.needs}
        return {**about, **values, "choices": row.choices, "minimal": row.minimal}

    return {
        "format": 1,
        "bounds": {key: _decimal(nats, digits) for key, nats in found.bounds.items()},
        "best": {measure: row and row.key for measure, row in _best(found).items()},
        "setting": given,
        "assumption": found.assumption,
        "rows": [details(row) for row in found],
    }


def _report(found: Comparison, given: dict[str, Any], digits: int) -> Iterator[str]:
    from symbolic.catalog.generalization.comparison import title

    def paragraph(words: str) -> str:
        return textwrap.fill(words, min(screen().width or 100, 100))

    best = _best(found)
    table = [["bound", "nats", "gen. error", "PAC-Bayes", "t", "regime"]]
    for row in found:
        values = [(_decimal(getattr(row, m), digits) or "-") + " *" * (best[m] is row) for m in _MEASURES]
        remarks = [row.regime, *(f"{name} = {size}" for name, size in row.choices.items() if name != "t")]
        remarks += [f"needs {row.needs}" if row.needs else "", "" if row.minimal else "search cut short"]
        table.append(
            [title(row.key), *values, str(row.choices.get("t", "-")), ", ".join(filter(None, remarks))]
        )
    widths = [max(map(len, column)) for column in zip(*table, strict=True)]
    yield paragraph(", ".join(f"{name} = {value}" for name, value in given.items()))
    yield ""
    yield from ("  ".join(map(str.ljust, cells, widths)).rstrip() for cells in table)
    yield ""
    if winner := best["generalization"]:
        error = _decimal(winner.generalization, digits)
        yield paragraph(f"Best (*): the expected error is at most {error}, by {title(winner.key)}.")
    yield paragraph(
        "The nats bound I(S;W), and the error follows by (8). The PAC-Bayes bound (38) holds with "
        "probability 1 - beta; it needs N >= 2 and a bound at every dataset. A cover cuts each axis into "
        "t parts. K is the size Z of the alphabet less 1."
    )
    yield paragraph(f"Assumption: {found.assumption}")
