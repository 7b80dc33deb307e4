"""Data sets, and their division among clients."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from proofs_checks.experiments.federated.extra import require
from proofs_checks.experiments.federated.model import Array, project
from proofs_checks.experiments.federated.settings import Settings
from symbolic import ReadError

BUNDLED = ("breast-cancer", "digits", "iris", "wine")


class Dataset:
    """Rows of numbers, each with a class.

    With more than two classes, `positive` names the one to tell from the rest.
    """

    def __init__(
        self,
        features: ArrayLike,
        labels: ArrayLike,
        *,
        positive: object = None,
        name: str = "data",
        notes: Sequence[str] = (),
    ) -> None:
        self.name = name
        self.notes = tuple(notes)
        try:
            self.features: Array = np.array(features, dtype=np.float64)
        except (TypeError, ValueError) as error:
            raise ReadError(f"{name}: the features must be a table of numbers: {error}") from None
        classes = np.asarray(labels, dtype=object)
        if self.features.ndim != 2 or classes.shape != self.features.shape[:1]:
            raise ReadError(
                f"{name}: expected a table of features and one label for each row; "
                f"got the shapes {self.features.shape} and {classes.shape}"
            )
        for row, column in np.argwhere(~np.isfinite(self.features))[:1]:
            raise ReadError(f"{name}, row {row + 1}, column {column + 1}: not a finite number")
        self.labels, self.positive = two_classes(
            classes.tolist(), positive, name, lambda index: f"{name}, row {index + 1}"
        )

    def __repr__(self) -> str:
        return f"<Dataset {self.name}: {len(self.features)} rows, {self.features.shape[1]} features>"


def load_dataset(name: str = "breast-cancer", *, positive: object = None) -> Dataset:
    """A data set that scikit-learn ships. Its first class is told from the rest, unless another is named."""
    known = name.lower().replace("_", "-")
    if known not in BUNDLED:
        raise ReadError(f"no data set is called {name!r}{choices(name, BUNDLED)}")
    bunch = getattr(require("sklearn.datasets"), "load_" + known.replace("-", "_"))()
    names = np.asarray(bunch.target_names)
    return Dataset(
        bunch.data, names[bunch.target], positive=names[0] if positive is None else positive, name=known
    )


def choices(typed: str, known: Sequence[str]) -> str:
    """The end of a message about an unknown name."""
    nearest = get_close_matches(typed, known, n=1)
    return (f"; did you mean {nearest[0]!r}? Choose from " if nearest else "; choose from ") + listed(known)


def listed(names: Sequence[str]) -> str:
    shown = [repr(name[:40]) for name in names]
    return ", ".join(shown if len(shown) <= 12 else [*shown[:8], "...", *shown[-3:]])


def _class_key(label: object) -> str:
    """One spelling for Yes and yes, and for 1, 1.0 and 1,0."""
    text = str(label).strip().casefold()
    try:
        return repr(float(text.replace(",", ".").replace("−", "-")) + 0.0)
    except ValueError:
        return text


def two_classes(
    labels: list[Any], positive: object, name: str, place: Callable[[int], str]
) -> tuple[Array, str]:
    """The labels as +-1, and the name of the class that is +1."""
    keys = [_class_key(label) for label in labels]
    spelling: dict[str, str] = {}
    for row, (key, label) in enumerate(zip(keys, labels, strict=True)):
        if label is None or key in ("", "nan"):
            raise ReadError(f"{place(row)}: the label is missing")
        spelling.setdefault(key, str(label).strip())
    found = list(spelling.values())
    if len(found) < 2:
        raise ReadError(f"{name}: two classes are needed, and the labels hold {listed(found) or 'none'}")
    if positive is None and len(found) > 2:
        third = Counter(keys).most_common(3)[-1][0]  # a stray spelling is rarer than both true classes
        raise ReadError(
            f"{place(keys.index(third))}: {spelling[third][:40]!r} is one of {len(found)} classes "
            f"({listed(found)}) and the model tells two apart; correct it, or name a class with --positive "
            "to tell it from the rest"
        )
    chosen = max(spelling) if positive is None else _class_key(positive)
    if chosen not in spelling:
        raise ReadError(f"{name}: no row has the label {str(positive)!r}{choices(str(positive), found)}")
    return np.array([1.0 if key == chosen else -1.0 for key in keys]), spelling[chosen]


@dataclass(frozen=True)
class Federation:
    """Points of the unit ball: the clients', with axes (client, sample, feature), and the held-out ones."""

    points: Array
    labels: Array
    held_points: Array
    held_labels: Array


def federate(data: Dataset, settings: Settings) -> Federation:
    """Deal equally many rows to each client, in the classes' proportions. All other rows are held out."""
    rows, clients = len(data.labels), settings.clients
    available = rows - math.ceil(settings.held_out * rows)
    samples = settings.samples or max(1, available // clients)
    if clients * samples > available:
        raise ReadError(
            f"{data.name}: too few rows: the clients need {clients} x {samples}, and {rows} rows leave "
            f"{available} once {settings.held_out:.0%} are held out; lower --clients, --samples or --held-out"
        )
    order = _interleaved(data.labels, np.random.default_rng([settings.seed, 0]))
    dealt, held = order[: clients * samples], order[clients * samples :]
    if len(set(data.labels[dealt])) < 2:
        raise ReadError(
            f"{data.name}: too few rows: the {len(dealt)} that the clients get are all of one class"
        )
    points = _into_unit_ball(data, dealt)
    return Federation(
        points[dealt].reshape(clients, samples, -1),
        data.labels[dealt].reshape(clients, samples),
        points[held],
        data.labels[held],
    )


def _interleaved(labels: Array, rng: np.random.Generator) -> Any:
    """A random order of the rows in which each class is spread evenly."""
    shuffled = rng.permutation(len(labels))
    position = np.empty(len(labels))
    for label in (-1, 1):
        members = labels[shuffled] == label
        position[members] = (np.arange(members.sum()) + 0.5) / members.sum()
    return shuffled[np.argsort(position, kind="stable")]


def _into_unit_ball(data: Dataset, dealt: Any) -> Array:
    """Standardise by the clients' rows alone, to a mean square length of 1, and pull in what is longer.

    The origin lies midway between the two class means, which stands in for the model's intercept.
    """
    varying = np.any(data.features[dealt] != data.features[dealt[0]], axis=0)
    if varying.sum() < 2:
        raise ReadError(
            f"{data.name}: at least two feature columns must vary among the clients' rows; {varying.sum()} do"
        )
    features = data.features[:, varying]
    features = features / np.abs(features).max(axis=0)  # so that no square overflows
    own, labels = features[dealt], data.labels[dealt]
    centre = (own[labels > 0].mean(axis=0) + own[labels < 0].mean(axis=0)) / 2
    spread = np.maximum(np.sqrt(np.mean((own - centre) ** 2, axis=0)), 1e-100)
    return project((features - centre) / (spread * math.sqrt(features.shape[1])))
