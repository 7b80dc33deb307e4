"""The privacy-utility plot, beside each leakage and its bounds."""

from __future__ import annotations

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import PercentFormatter

from proofs_checks.experiments.federated.measurements import CAVEAT, Measurements
from proofs_checks.experiments.federated.terminal import strength_text
from proofs_checks.report.terminal import printable

# Okabe and Ito's colours, each with a marker of its own so that the plot reads in grey too.
_STYLES = {
    "none": ("#000000", "*"),
    "learned": ("#D55E00", "o"),
    "gaussian": ("#0072B2", "s"),
    "quantize": ("#009E73", "^"),
    "sparsify": ("#E69F00", "v"),
    "secret-sharing": ("#CC79A7", "+"),
    "homomorphic": ("#56B4E9", "x"),
    "adversarial": ("#666666", "D"),
    "error-minimizing": ("#8C510A", "p"),
}
_GREY = "#777777"


def figure(report: Measurements) -> Figure:
    page = Figure(figsize=(12, max(6.5, 1.8 + 0.24 * len(report.runs))), dpi=130, layout="constrained")
    panels = page.subplot_mosaic([["accuracy", "bounds"], ["loss", "bounds"]])
    accuracy, loss, against_bounds = panels["accuracy"], panels["loss"], panels["bounds"]
    _draw_trade_off(accuracy, loss, report)
    _draw_bounds(against_bounds, report)
    loss.set_xlabel("Leakage (5.1) of the updates; dotted: an attacker who guesses the centre")
    against_bounds.set_xlabel(f"Leakage (5.1) of {report.settings.release} gradients")
    for axes in panels.values():
        axes.axvline(report.blind_leakage, color=_GREY, linestyle=":", linewidth=1)
        axes.spines[["top", "right"]].set_visible(False)
    page.suptitle(printable(report.data), parse_math=False)
    page.supxlabel(CAVEAT, fontsize="small")
    return page


def _draw_trade_off(accuracy: Axes, loss: Axes, report: Measurements) -> None:
    for name in dict.fromkeys(run.mechanism for run in report.runs):
        runs = sorted((run for run in report.runs if run.mechanism == name), key=lambda run: run.strength)
        colour, marker = _STYLES[name]
        leakages = [run.update_leakage for run in runs]
        for axes, values in (accuracy, [r.accuracy for r in runs]), (loss, [r.utility_loss for r in runs]):
            axes.plot(leakages, values, color=colour, marker=marker, markersize=7, linewidth=1, label=name)
    majority = report.majority_accuracy
    accuracy.axhline(majority, color=_GREY, linestyle="--", linewidth=1, label="always the larger class")
    accuracy.set(
        title="Privacy and utility under the protocol (3.3)", ylabel="Accuracy on clean held-out data"
    )
    accuracy.yaxis.set_major_formatter(PercentFormatter(1))
    accuracy.legend(frameon=False, fontsize="small", ncols=2)
    loss.set_ylabel("Utility loss (5.2)")
    loss.sharex(accuracy)


def _draw_bounds(axes: Axes, report: Measurements) -> None:
    axes.use_sticky_edges = False  # bars would otherwise touch the axis
    names = []
    # An aggregate has no bounds, and does not compare with the gradients of single samples.
    alike = [
        run for run in report.runs if report.settings.release != "per-sample" or run.released != "aggregate"
    ]
    for row, run in enumerate(alike):
        colour, _ = _STYLES[run.mechanism]
        if run.repaired_interval:
            low, high = run.repaired_interval
            axes.barh(row, high - low, left=low, height=0.7, color="#BBBBBB")
        if run.printed_bound is not None:
            axes.plot(run.printed_bound, row, "k<", markerfacecolor="none")
        axes.plot(run.leakage, row, "o", color=colour, markersize=4)
        rule = {"repair": " (repair)", "theorem-5.2": " (Theorem 5.2)", "least-loss": " (least loss)"}.get(
            run.threshold or "", ""
        )
        names.append(f"{run.mechanism} {strength_text(run).rstrip('†‡*')}{rule}".strip())
    axes.set_yticks(range(len(names)), names, fontsize="small")
    axes.invert_yaxis()
    axes.grid(axis="y", color="#EEEEEE")
    axes.set_axisbelow(True)
    axes.set_title("Leakage and its bounds, where they apply", pad=24)
    keys = [
        Line2D([], [], color="k", marker="o", markersize=4, linestyle="", label="measured"),
        Line2D([], [], color="#BBBBBB", linewidth=8, label="repaired interval"),
        Line2D(
            [], [], color="k", marker="<", markerfacecolor="none", linestyle="", label="Theorem 5.1's bound"
        ),
    ]
    axes.legend(
        handles=keys, frameon=False, fontsize="small", ncols=3, loc="lower center", bbox_to_anchor=(0.5, 0.99)
    )
