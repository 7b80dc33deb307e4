"""`lemmata plot`."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

import typer

from proofs_checks.cli import setting
from proofs_checks.cli.output import emit, image_format
from symbolic import Bound, catalog
from symbolic.syntax.errors import ReadError

_KINDS = ("figure-1", "figure-2", "sweep", "map")
_MEASURES = ("generalization", "nats", "pac-bayes")


def command(
    kind: Annotated[
        str, typer.Argument(metavar="KIND", help="figure-1, figure-2, sweep, map, or any bound.")
    ],
    at: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME=VALUE", help="A variable of that bound; one is LOW:HIGH."),
    ] = None,
    n: Annotated[str | None, typer.Option("--n", metavar="N", help="The number of samples.")] = None,
    alphabet: Annotated[str | None, typer.Option(metavar="Z", help="The size of the alphabet.")] = None,
    epsilon: setting.Epsilon = None,
    mu: setting.Mu = None,
    renyi: setting.Renyi = None,
    phi: setting.Phi = None,
    sigma: setting.Sigma = "1/2",
    beta: setting.Beta = "0.05",
    of: Annotated[str, typer.Option(metavar="WHAT", help="generalization, nats or pac-bayes.")] = _MEASURES[
        0
    ],
    sharper: Annotated[
        bool | None, typer.Option(help="Include the sharper bounds. By default yes, except in a map.")
    ] = None,
    linear: Annotated[
        bool, typer.Option("--linear", help="Sweep on a linear scale, not a logarithmic one.")
    ] = False,
    points: Annotated[int | None, typer.Option(metavar="P", help="Points along each range.")] = None,
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", metavar="FILE", help="A .png, .pdf or .svg; KIND.png if absent."),
    ] = None,
) -> None:
    """Draw the generalization bounds, or any bound of the catalogue or of a .py file.

    figure-1 and figure-2 are the paper's. A sweep takes one setting as a range LOW:HIGH, and a map
    of the best bound takes two:

    \b
      lemmata plot sweep --n 10:1e6 --alphabet 100 --epsilon 0.1
      lemmata plot map --n 10:1e8 --alphabet 100 --epsilon 1e-4:10
      lemmata plot mine.py::risk --at L=3 --at n=1:1e6
    """
    for name, value, known in (("KIND", kind, _KINDS), ("--of", of, _MEASURES)):
        if value not in known and not (at and name == "KIND"):
            raise ReadError(f"{name} must be one of {', '.join(known)}, not {value!r}")
    output = output or Path("bound.png" if at else f"{kind}.png")
    suffix = image_format(output)
    if points is not None and not 2 <= points <= 2000:
        raise ReadError(f"--points must be from 2 to 2,000, not {points}")
    given = {"n": n, "alphabet": alphabet, "epsilon": epsilon, "mu": mu, "renyi": renyi, "phi": phi}
    if at:
        if kind in _KINDS or any(value is not None for value in given.values()):
            raise ReadError(
                "--at goes with a bound, such as mine.py::risk, and takes the place of --n and the like"
            )
    elif kind.startswith("figure"):
        for name in (name for name, value in given.items() if value is not None):
            raise ReadError(f"{kind} has the paper's own settings; for --{name}, draw a sweep")
    elif n is None or alphabet is None:
        raise ReadError(f"a {kind} needs --n and --alphabet")

    from proofs_checks.inputs.files import write_whole
    from proofs_checks.report import plots

    sharper = sharper if sharper is not None else kind != "map" or renyi is not None or phi is not None
    style = plots.Style(of.replace("-", "_"), sharper, linear, points)
    loss = {"sigma": sigma, "beta": beta}
    if at:
        figure = _bound(kind).plot(dict(map(_setting, at)), points=points or 200, linear=linear)
    elif kind.startswith("figure"):
        figure = plots.paper_figure(int(kind[-1]), loss, style)
    else:
        chosen = {name: value for name, value in given.items() if isinstance(value, str) and name != "phi"}
        draw = plots.sweep_figure if kind == "sweep" else plots.map_figure
        figure = draw(chosen | loss, style, setting.stability(renyi, phi))
    write_whole(output, plots.encoded(figure, suffix))
    emit(f"wrote {output}")


def _setting(written: str) -> tuple[str, str | list[str]]:
    name, is_set, value = written.partition("=")
    if not is_set:
        raise ReadError(f"--at takes NAME=VALUE or NAME=LOW:HIGH, not {written!r}")
    return name.strip(), value.split(":") if ":" in value else value


def _bound(target: str) -> Bound:
    from proofs_checks.run.targets import resolve

    found = catalog.find(target)
    bounds = (
        [found] if found else [entry.subject for entry in resolve(target) if isinstance(entry.subject, Bound)]
    )
    if len(bounds) != 1:
        raise ReadError(f"{target} holds {len(bounds)} bounds; name exactly one, as in mine.py::risk")
    return bounds[0]
