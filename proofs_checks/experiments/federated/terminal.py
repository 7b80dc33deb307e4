"""A report as a table that fits 80 columns."""

from __future__ import annotations

from rich import box
from rich.console import Console, Group, RenderableType
from rich.table import Table
from rich.text import Text

from proofs_checks.experiments.federated.measurements import CAVEAT, LeastLoss, Measurements, Run, Thresholds
from proofs_checks.experiments.federated.mechanisms import STRENGTHS
from proofs_checks.report.terminal import printable

_MARKS = {"repair": "†", "theorem-5.2": "‡", "least-loss": "*"}
_UPDATES = "The paper's protocol (3.3): each client releases one update. No bound applies."
_SAMPLES = "Each sample's gradient is released, as the proof of Theorem 5.1 needs."


def page(report: Measurements, console: Console, width: int) -> RenderableType:
    settings = report.settings
    setting = (
        f"{report.features} features, {report.positive!r} against the rest. "
        f"{_count(settings.clients, 'client')} of {_count(report.samples, 'row')}, "
        f"{report.held_out_rows:,} held out, {_count(settings.rounds, 'round')}, "
        f"{_count(settings.attack_steps, 'attack step')}, seed {settings.seed}."
    )
    notes = Table.grid(padding=(0, 1))
    notes.add_column(no_wrap=True)
    notes.add_column(overflow="fold")
    for mark, note in _notes(report):
        notes.add_row(mark, Text(note))
    heading = Text.assemble((printable(report.data), "bold"), ": ", setting)
    parts: list[RenderableType] = [heading, "", Text(_UPDATES, "bold"), _updates(report), ""]
    if runs := [run for run in report.runs if run.released == "per-sample"]:
        table = _samples(runs, "not applicable")
        if console.measure(table, options=console.options.update_width(2 * width)).maximum > width:
            table = _samples(runs, "n/a")
        parts += [Text(_SAMPLES, "bold"), table, ""]
    return Group(*parts, notes, "", Text(CAVEAT, style="bold"))


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def strength_text(run: Run) -> str:
    scale = STRENGTHS[run.mechanism]
    return scale.template.format(run.strength) + _MARKS.get(run.threshold or "", "") if scale else ""


def _table(*headings: str) -> Table:
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, padding=0)
    table.add_column("Mechanism", overflow="fold")
    table.add_column("Strength", overflow="fold")
    for heading in ("Leakage\n(5.1)", *headings):
        table.add_column(heading, justify="right", overflow="fold")
    return table


def _updates(report: Measurements) -> Table:
    table = _table("Against no\nprotection", "Training\nloss", "Utility\nloss", "Held-out\naccuracy")
    for run in report.runs:
        table.add_row(
            run.mechanism,
            strength_text(run),
            Text(f"{run.update_leakage:.3f}", "bold"),
            f"{run.update_leakage - report.unprotected_update_leakage:+z.3f}",
            f"{run.training_loss:.4f}",
            f"{run.utility_loss:z.4f}",
            f"{run.accuracy:.1%}",
        )
    return table


def _samples(runs: list[Run], no_bound: str) -> Table:
    table = _table("Against no\nprotection", "Theorem 5.1\nbound", "Repaired\ninterval")
    absent = Text(no_bound, "dim")
    for run in runs:
        interval = run.repaired_interval
        table.add_row(
            run.mechanism,
            strength_text(run),
            Text(f"{run.leakage:.3f}", "bold red" if run.within_bounds is False else "bold"),
            f"{run.leakage - run.unprotected_leakage:+z.3f}",
            absent if run.printed_bound is None else f"{run.printed_bound:.3f}",
            absent if interval is None else f"{interval[0]:.3f}–{interval[1]:.3f}",
        )
    return table


def _notes(report: Measurements) -> list[tuple[str, str]]:
    runs = report.runs
    notes = _target_notes(report.thresholds, runs) if report.thresholds else []
    notes += [(_MARKS["least-loss"], _choice_note(choice, report)) for choice in report.choices]
    plain = list(report.notes)
    bounded = [run for run in runs if run.within_bounds is not None]
    if outside := [f"{run.mechanism} {strength_text(run)}" for run in bounded if not run.within_bounds]:
        plain.append(f"OUTSIDE THE BOUNDS: {', '.join(outside)}.")
    elif bounded:
        plain.append(
            f"Runs inside the repaired interval: {len(bounded)} of the {len(bounded)} that have one. It "
            "uses this attacker's measured regret, so that checks the code and is no evidence for the theory."
        )
    plain.append(
        f"Baselines: guessing the centre of the ball scores a leakage of {report.blind_leakage:.3f}, and "
        f"guessing the larger class an accuracy of {report.majority_accuracy:.1%}. One held-out row "
        f"is {1 / report.held_out_rows:.2%} of accuracy."
    )
    if hidden := dict.fromkeys(run.mechanism for run in runs if run.released == "aggregate"):
        plain.append(
            f"Under {' and '.join(hidden)} the server sees only the mean of the clients' updates. Compare "
            f"that with unprotected updates, which leak {report.unprotected_update_leakage:.3f}."
        )
    per_sample = [run for run in runs if run.released == "per-sample"]
    for reason in dict.fromkeys(run.not_applicable for run in per_sample if run.not_applicable):
        names = dict.fromkeys(run.mechanism for run in per_sample if run.not_applicable == reason)
        plain.append(f"Not applicable ({', '.join(names)}): {reason}.")
    if levels := [f"μ={run.gdp_mu:.3g} at {strength_text(run)}" for run in runs if run.gdp_mu]:
        plain.append(
            f"Gaussian DP of a record's features, with labels and scaling public: {', '.join(levels)}."
        )
    if any(run.mechanism == "learned" for run in runs):
        most = report.settings.max_distortion
        plain.append(
            f"As printed, (5.8) is degenerate, so here |θ| ≤ {report.settings.model_radius:g}, |x+δ| ≤ 1 and "
            f"|δ| is at most {'its threshold' if most is None else f'{most:g}'}. The learned δ writes the "
            "label into x, which makes the utility loss (5.2) negative: judge utility by held-out accuracy."
        )
    return notes + [("•", note) for note in plain]


def _choice_note(choice: LeastLoss, report: Measurements) -> str:
    goal = f"{choice.problem}, for leakage ≤ {choice.target:g} from {report.settings.release} gradients"
    for run in report.runs:
        if run.threshold == "least-loss" and run.mechanism == choice.mechanism:
            return (
                f"{goal}: {choice.meeting} of {choice.tried} settings meet it, and {run.mechanism} "
                f"{strength_text(run).rstrip('*')} has the least training loss."
            )
    return f"{goal}: none of {choice.tried} settings meets it. The least was {choice.least_leakage:.3f}."


def _target_notes(thresholds: Thresholds, runs: tuple[Run, ...]) -> list[tuple[str, str]]:
    def outcome(rule: str) -> str:
        for run in runs:
            if run.threshold == rule:
                return "The run met the target." if run.leakage <= thresholds.target else "The run MISSED it."
        return f"No run: that is above the largest admissible threshold, {thresholds.limit:g}."

    return [
        (
            _MARKS["repair"],
            f"For leakage ≤ {thresholds.target:g}, the repair of Theorem 5.2 finds |δ| ≥ "
            f"{thresholds.sufficient:.3f} sufficient and {thresholds.necessary:.3f} necessary. "
            + outcome("repair"),
        ),
        (
            _MARKS["theorem-5.2"],
            f"Theorem 5.2 as printed asks for |δ| ≥ {thresholds.printed:.3f}. {outcome('theorem-5.2')}",
        ),
    ]
