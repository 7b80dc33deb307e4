"""The options that `lemmata bound` and `lemmata plot` share."""

from __future__ import annotations

from typing import Annotated, Any

import typer

from symbolic.syntax.errors import ReadError

Epsilon = Annotated[str | None, typer.Option(metavar="E", help="The algorithm is E-differentially private.")]
Mu = Annotated[
    str | None, typer.Option(metavar="M", help="The algorithm is M-Gaussian differentially private.")
]
Renyi = Annotated[
    tuple[str, str] | None, typer.Option(metavar="ORDER E", help="The algorithm is (ORDER, E)-Rényi private.")
]
Phi = Annotated[
    str | None,
    typer.Option(metavar="FORMULA", help="In k: it bounds the divergence of outputs on datasets k apart."),
]
Sigma = Annotated[
    str, typer.Option(metavar="S", help="The loss is S-sub-Gaussian; 1/2 if it lies in [0, 1].")
]
Beta = Annotated[str, typer.Option(metavar="B", help="The PAC-Bayes bound fails with probability at most B.")]


def stability(renyi: tuple[str, str] | None, phi: str | None) -> Any:
    from symbolic.catalog.generalization import Stability

    if renyi is not None and phi is not None:
        raise ReadError("give one privacy level, not --renyi and --phi at once")
    if renyi is not None:
        return Stability.renyi(*renyi)
    return None if phi is None else Stability(phi)
