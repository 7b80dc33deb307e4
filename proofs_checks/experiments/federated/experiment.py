"""Train under each mechanism, attack the result, and hold the leakage against the bounds."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from numbers import Real

import numpy as np

from proofs_checks.experiments.federated import bounds, mechanisms
from proofs_checks.experiments.federated.attack import Release, guesses
from proofs_checks.experiments.federated.choices import PROBLEMS, choose, most_runs
from proofs_checks.experiments.federated.csv_file import read_csv
from proofs_checks.experiments.federated.data import BUNDLED, Dataset, choices, federate, load_dataset
from proofs_checks.experiments.federated.extra import require
from proofs_checks.experiments.federated.measurements import LeastLoss, Run, Thresholds
from proofs_checks.experiments.federated.mechanisms import AGGREGATING, SECTION_6, STRENGTHS
from proofs_checks.experiments.federated.model import (
    Array,
    gradients,
    length,
    losses,
    margins,
    upper_constant,
)
from proofs_checks.experiments.federated.report import Report
from proofs_checks.experiments.federated.settings import Settings
from proofs_checks.experiments.federated.training import Training, train
from symbolic import ReadError

Selection = str | Iterable[str] | Mapping[str, float | Iterable[float] | None]

_DEFAULT_TARGET = 0.9
_ROUNDING = 1e-8  # what floats may add to a bound that is met with equality
_CALIBRATIONS = 8


def distort(
    data: Dataset | str | os.PathLike[str] = "breast-cancer",
    mechanisms: Selection = SECTION_6,
    *,
    target: float | None = None,
    settings: Settings | None = None,
    progress: Callable[[str, float], None] | None = None,
) -> Report:
    """Run federated training under each mechanism, and measure leakage and utility.

    `data` is a Dataset, the name of one that scikit-learn ships, or the path of a CSV file. `mechanisms`
    holds names, or maps each name to its strengths. `target` is a leakage from which to derive the learned
    distortion's threshold, and for which to choose the noise and the compression of least loss. `progress`
    is called with the current mechanism and the share of work done.
    """
    settings = settings or Settings()
    plan, learned_target = _plan(mechanisms, target, settings)
    if "homomorphic" in plan:
        require("tenseal")  # before any time is spent
    if not isinstance(data, Dataset):
        data = load_dataset(str(data)) if is_bundled(data) else read_csv(data)

    planned = sum(map(len, plan.values())) + (0 if learned_target is None else 4)
    planned += 0 if target is None else most_runs(plan, data.features.shape[1])
    bench = _Bench(data, settings, planned, progress)
    found = {name: [bench.run(name, strength) for strength in strengths] for name, strengths in plan.items()}
    thresholds, derived, chosen = None, list[Run](), list[LeastLoss]()
    if learned_target is not None:
        thresholds, derived = _meet_target(bench, learned_target)
    if target is not None:
        for choice, best in choose(plan, bench.federation.points.shape[-1], float(target), bench.run):
            chosen.append(choice)
            derived += [best] if best else []
    for run in derived:
        others = [
            other for other in found[run.mechanism] if other.threshold or other.strength != run.strength
        ]
        found[run.mechanism] = sorted([*others, run], key=lambda run: run.strength)
    runs = [bench.compared(run) for runs in found.values() for run in runs]
    if progress:
        progress("done", 1.0)

    federation = bench.federation
    _, samples, features = federation.points.shape
    constant = data.features.shape[1] - features
    positives = float(np.mean(federation.held_labels > 0))
    return Report(
        data=data.name,
        positive=data.positive,
        features=features,
        samples=samples,
        held_out_rows=len(federation.held_labels),
        settings=settings,
        blind_leakage=float(bounds.leakage(length(federation.points)).mean()),
        majority_accuracy=max(positives, 1 - positives),
        thresholds=thresholds,
        runs=tuple(runs),
        notes=data.notes + ((f"Constant columns left out: {constant}.",) if constant else ()),
        choices=tuple(chosen),
        unprotected_update_leakage=bench.leakage("none", 0.0, "batch-mean"),
    )


def is_bundled(source: str | os.PathLike[str]) -> bool:
    return isinstance(source, str) and source.lower().replace("_", "-") in BUNDLED


def _plan(
    choice: Selection, target: float | None, settings: Settings
) -> tuple[dict[str, list[float]], float | None]:
    """The strengths to run each mechanism at, and the target for the learned distortion, all checked."""
    if not isinstance(choice, Mapping):
        choice = dict.fromkeys([choice] if isinstance(choice, str) else choice)
    plan: dict[str, list[float]] = {}
    for typed, strengths in choice.items():
        name = mechanisms.canonical(typed)
        plan.setdefault(name, []).extend(_strengths(name, strengths))
        if name in AGGREGATING and settings.clients < 2:
            raise ReadError(f"{name} hides a client among the others, so --clients must be at least 2")
    if not plan:
        raise ReadError("no mechanism was chosen" + choices("", list(STRENGTHS)))

    obstacle = bounds.obstacle(settings)
    if target is not None:
        if not isinstance(target, Real) or not 0.5 < target < 1:
            raise ReadError(
                f"--target must be a leakage above 0.5 and below 1; got {target!r}. In the unit ball an "
                "attacker who always guesses the centre scores 0.5 or more"
            )
        tunable = [name for kinds in PROBLEMS.values() for name in kinds]
        if plan.keys().isdisjoint(tunable):
            if "learned" not in plan:
                raise ReadError(
                    f"--target sets the strength of 'learned', {', '.join(tunable)}, which were not chosen"
                )
            if obstacle:
                raise ReadError(f"--target needs Theorem 5.1's constants, but {obstacle}")
        if obstacle or "learned" not in plan:
            target = None
    by_target = target is not None
    if target is None and plan.get("learned") == [] and not obstacle:
        target = _DEFAULT_TARGET
    most = settings.max_distortion
    for name, chosen in plan.items():
        if not chosen and not (name == "learned" and by_target):
            scale = STRENGTHS[name]
            defaults = scale.defaults if scale else (0,)
            if name == "learned" and most is not None:
                defaults = tuple(sorted({min(strength, most) for strength in defaults}))
            chosen.extend(map(float, defaults))
    if most is not None and (largest := max(plan.get("learned", []), default=0)) > most:
        raise ReadError(
            f"--max-distortion {most:g} is below the learned strength {largest:g}; lower --strength"
        )
    return plan, None if target is None else float(target)


def _strengths(name: str, given: float | Iterable[float] | None) -> list[float]:
    if given is None:
        return []
    values = list(given) if isinstance(given, Iterable) and not isinstance(given, str) else [given]
    scale = STRENGTHS[name]
    checked: list[float] = []
    for value in values:
        if scale is None:
            raise ReadError(f"the mechanism {name!r} has no strength to set")
        if not isinstance(value, Real):
            raise ReadError(f"the strength of {name} must be a number; got {value!r}")
        scale.check(name, float(value))
        checked.append(float(value))
    return checked


class _Bench:
    """One division of the data, on which every mechanism runs."""

    def __init__(
        self, data: Dataset, settings: Settings, runs: int, progress: Callable[[str, float], None] | None
    ) -> None:
        self.federation = federate(data, settings)
        self.settings = settings
        self._progress = progress
        self._ticks, self._all_ticks = 0, runs * (settings.rounds + settings.attack_steps)
        self._current = ""
        self._leakages: dict[tuple[str, float, str], float] = {}

    def _tick(self) -> None:
        self._ticks += 1
        if self._progress:
            self._progress(self._current, min(1.0, self._ticks / self._all_ticks))

    def _train(self, name: str, strength: float, tick: Callable[[], None]) -> Training:
        data, settings = self.federation, self.settings
        # A generator of its own, so that a run does not depend on which others were chosen.
        rng = np.random.default_rng([settings.seed, 1])
        mechanism = mechanisms.build(name, strength, data.points, data.labels, rng, settings.max_distortion)
        return train(mechanism, data.labels, data.points.shape[-1], settings, tick)

    def leakage(self, name: str, strength: float, release: str) -> float:
        """Under the release of the settings, or a batch mean. The training is the same for both."""
        key = (name, strength, release)
        if key not in self._leakages:
            sent = self._train(name, strength, lambda: None).release
            if release == "batch-mean":
                sent = replace(sent, gradients=sent.gradients.mean(axis=1, keepdims=True))
            self._leakages[key] = float(bounds.leakage(self._attack(sent, lambda: None)[0]).mean())
        return self._leakages[key]

    def compared(self, run: Run) -> Run:
        """With its leakage under (3.3), and that of no protection under a like release."""
        hidden = run.released == "aggregate"
        return replace(
            run,
            update_leakage=run.leakage if hidden else self.leakage(run.mechanism, run.strength, "batch-mean"),
            unprotected_leakage=self.leakage("none", 0.0, "batch-mean" if hidden else run.released),
        )

    def run(self, name: str, strength: float) -> Run:
        self._current = name
        data, settings = self.federation, self.settings
        training = self._train(name, strength, self._tick)
        distance, final_distance, regret = self._attack(training.release, self._tick)

        theta, delta = training.theta, training.distorted - data.points
        leakage, distortion, shift = (
            bounds.leakage(distance),
            length(delta).mean(axis=1),
            length(delta.mean(axis=1)),
        )
        self._leakages[name, strength, settings.release] = float(leakage.mean())
        loss = losses(theta, training.distorted, data.labels)
        extra_loss = loss - losses(theta, data.points, data.labels)
        held_margins = margins(theta, data.held_points, data.held_labels)
        run = Run(
            mechanism=name,
            strength=strength,
            released="aggregate" if name in AGGREGATING else settings.release,
            leakage=float(leakage.mean()),
            final_leakage=float(bounds.leakage(final_distance).mean()),
            utility_loss=float(extra_loss.mean()),
            accuracy=float(np.mean(1 + np.sign(held_margins)) / 2),  # a tie counts as a coin toss
            held_out_loss=float(losses(theta, data.held_points, data.held_labels).mean()),
            distortion=float(distortion.mean()),
            mean_shift=float(shift.mean()),
            gdp_mu=mechanisms.gdp_level(strength) if name == "gaussian" else None,
            training_loss=float(loss.mean()),
        )

        obstacle = bounds.obstacle(settings)
        if name in AGGREGATING:
            obstacle = "the aggregate does not determine its samples, so (B.3) fails"
        c_b = upper_constant(settings.model_radius)
        if obstacle or c_b is None:
            return replace(run, not_applicable=obstacle)
        slack = c_b * regret
        low, high = bounds.repaired_interval(distortion, slack)
        printed = bounds.printed_bound(shift, slack)
        inside = np.all((low - _ROUNDING <= leakage) & (leakage <= high + _ROUNDING))
        return replace(
            run,
            slack=float(slack.mean()),
            printed_bound=printed,
            repaired_interval=(float(low.mean()), float(high.mean())),
            within_bounds=bool(inside) and (printed is None or run.leakage <= printed + _ROUNDING),
            not_applicable="a client's mean point moves too little for Theorem 5.1's condition"
            if printed is None
            else None,
        )

    def _attack(self, release: Release, tick: Callable[[], None]) -> tuple[Array, Array, Array]:
        """For each client: the guesses' mean distance from the truth, the last guess's, and regret / I."""
        steps = self.settings.attack_steps
        distance, regret = np.zeros(len(release.labels)), np.zeros(len(release.labels))
        for guess in guesses(release, steps):
            latest = length(guess - self.federation.points).mean(axis=1)
            distance += latest
            regret += length(gradients(release.theta, guess, release.labels) - release.gradients).mean(axis=1)
            tick()
        return distance / steps, latest, regret / steps


def _meet_target(bench: _Bench, target: float) -> tuple[Thresholds, list[Run]]:
    """Both thresholds, and a run at each that is admissible.

    C is known only after an attack. It starts as that of an unprotected run, and is raised until it covers
    the run made with it: only then is the repaired threshold sufficient.
    """
    most = bench.settings.max_distortion
    limit = 1.0 if most is None else min(1.0, most)
    slack = bench.run("none", 0.0).slack or 0.0
    runs = []
    for remaining in reversed(range(_CALIBRATIONS)):
        necessary, sufficient = bounds.repaired_thresholds(target, slack)
        if sufficient > limit:
            break
        run = bench.run("learned", sufficient)
        if run.slack is None or run.slack <= slack or not remaining:
            runs.append(replace(run, threshold="repair"))
            break
        slack = 1.05 * run.slack
    printed = bounds.printed_threshold(target, slack)
    if printed <= limit:
        runs.append(replace(bench.run("learned", printed), threshold="theorem-5.2"))
    thresholds = Thresholds(
        target=target, slack=slack, printed=printed, necessary=necessary, sufficient=sufficient, limit=limit
    )
    return thresholds, runs
