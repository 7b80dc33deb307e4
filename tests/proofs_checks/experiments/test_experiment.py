import json
import math
import re
from pathlib import Path

import numpy as np
import pytest

from proofs_checks.experiments.federated import Dataset, Settings, bounds, distort, load_dataset
from symbolic import ReadError


def runs_of(report, mechanism):
    return [run for run in report.runs if run.mechanism == mechanism]


def test_learned_distortion_lowers_a_leakage_that_is_nearly_total(default_report):
    [clear] = runs_of(default_report, "none")
    assert clear.leakage > 0.9
    assert clear.final_leakage == pytest.approx(1)
    assert clear.utility_loss == 0
    assert clear.accuracy > 0.9
    learned = runs_of(default_report, "learned")
    assert len(learned) == 4
    for run in learned:
        assert run.leakage < clear.leakage - 0.05
        assert run.distortion == pytest.approx(run.strength)
        assert run.utility_loss < 0
        assert run.accuracy > 0.9


def test_every_run_that_releases_samples_is_inside_the_interval(default_report):
    for run in default_report.runs:
        if run.released == "aggregate":
            assert run.repaired_interval is run.printed_bound is run.within_bounds is None
            assert "aggregate" in run.not_applicable
        else:
            low, high = run.repaired_interval
            assert low <= run.leakage <= high < low + 0.05
            assert run.within_bounds
            assert run.not_applicable if run.printed_bound is None else high <= run.printed_bound


@pytest.mark.parametrize("data", ["iris", "wine", "digits"])
@pytest.mark.parametrize(("steps", "radius"), [(1, 0.5), (7, 1.2), (60, 0.05)])
def test_the_interval_holds_elsewhere(data, steps, radius):
    settings = Settings(attack_steps=steps, model_radius=radius, samples=8, rounds=5, seed=steps)
    chosen = {"none": None, "learned": [0, 1], "gaussian": 3, "sparsify": 1, "adversarial": 2, "quantise": 1}
    assert [run.within_bounds for run in distort(data, chosen, settings=settings).runs] == [True] * 7


def test_a_constant_that_is_too_small_is_noticed(blobs, monkeypatch):
    monkeypatch.setattr("proofs_checks.experiments.federated.experiment.upper_constant", lambda _: 1.0)
    assert distort(blobs, "none").runs[0].within_bounds is False


def test_aggregation_keeps_the_model_and_hides_the_rows(default_report):
    [clear], [shared], [encrypted] = (
        runs_of(default_report, m) for m in ("none", "secret-sharing", "homomorphic")
    )
    assert shared.leakage == encrypted.leakage < 0.7
    assert shared.held_out_loss == pytest.approx(clear.held_out_loss, abs=1e-7)


def test_a_report_prints_as_its_table(default_report):
    updates, samples = [line.split() for line in str(default_report).splitlines() if "|δ|≥0.4" in line]
    assert updates[:3] == ["learned", "|δ|≥0.4", "0.645"]
    assert samples[:5] == ["learned", "|δ|≥0.4", "0.800", "-0.197", "0.987"]


def test_like_is_compared_with_like(blobs):
    chosen = {"none": None, "gaussian": 0.3, "secret-sharing": None}
    (clear, noisy, shared), averaged = (
        distort(blobs, chosen, settings=Settings(release=release)).runs
        for release in ("per-sample", "batch-mean")
    )
    assert [run.update_leakage for run in (clear, noisy, shared)] == pytest.approx(
        [r.leakage for r in averaged]
    )
    assert noisy.unprotected_leakage == clear.leakage
    assert shared.unprotected_leakage == clear.update_leakage < clear.leakage - 0.1


@pytest.mark.parametrize("release", ["per-sample", "batch-mean"])
def test_a_choice_has_the_least_loss_of_those_that_meet_the_target(blobs, release):
    settings = Settings(release=release, rounds=8, attack_steps=30)
    others = {"gaussian": [0.05, 0.25, 1], "quantize": [1, 2, 3], "sparsify": [0.2, 0.6, 0.8]}
    target = distort(blobs, {"sparsify": 0.6}, settings=settings).runs[0].leakage
    report = distort(blobs, others, target=target, settings=settings)
    assert [choice.problem for choice in report.choices] == ["(6.6)", "(6.15)"]
    for choice, names in zip(report.choices, (["gaussian"], ["quantize", "sparsify"]), strict=True):
        meeting = [run for run in report.runs if run.mechanism in names and run.leakage <= target]
        best = min(meeting, key=lambda run: run.training_loss)
        assert (best.mechanism, best.strength, best.threshold) == (
            choice.mechanism,
            choice.strength,
            "least-loss",
        )


def test_a_target_that_no_setting_meets_is_reported(blobs):
    report = distort(blobs, {"quantize": 4}, target=0.51, settings=Settings(rounds=4, attack_steps=30))
    assert (report.choices[0].mechanism, len(report.runs)) == (None, 1)
    assert "none of 8 settings meets it" in " ".join(str(report).split())


def test_the_manual_quotes_the_default_run(default_report):
    manual = (Path(__file__).parents[3] / "docs" / "benchmarks.md").read_text(encoding="utf-8")
    row = r"^\| ([a-z-]+) \| ?([\d.]*) \| ([\d.]+) \| ?([\d.]*) \|.* ([\d.]+%) \|$"
    quoted, runs = (
        re.findall(row, manual, re.MULTILINE),
        {(r.mechanism, r.strength): r for r in default_report.runs},
    )
    assert len(quoted) == 7
    for mechanism, strength, updates, samples, accuracy in quoted:
        run = runs[mechanism, float(strength or 0)]
        assert (f"{run.update_leakage:.3f}", f"{run.accuracy:.1%}") == (updates, accuracy)
        assert samples == (f"{run.leakage:.3f}" if run.released == "per-sample" else "")


def test_the_formulas_by_hand():
    assert bounds.printed_bound(np.array([0.5]), np.array([0.1])) == pytest.approx(1 - 0.6 / 8)
    assert bounds.printed_bound(np.array([0.5, 0.19]), np.array([0.1, 0.1])) is None
    assert bounds.repaired_interval(np.array(0.4), np.array(0.1)) == pytest.approx((0.75, 0.85))
    assert bounds.printed_threshold(0.9, 0.1) == pytest.approx(8 * (1 - 0.1 / 8 - 0.9))
    assert bounds.repaired_thresholds(0.9, 0.05) == pytest.approx((0.15, 0.25))


@pytest.mark.parametrize(
    ("target", "rules"), [(0.95, ["repair", "theorem-5.2"]), (0.6, ["repair"]), (0.501, [])]
)
def test_a_target_is_met_by_each_admissible_threshold(blobs, target, rules):
    report = distort(blobs, "learned", target=target)
    assert [run.threshold for run in report.runs] == rules
    assert all(run.leakage <= target for run in report.runs)
    for run in report.runs[:1]:
        assert run.strength == report.thresholds.sufficient
        assert run.slack <= report.thresholds.slack
        assert run.leakage > target - 0.03


def test_the_objectives_pull_the_loss_in_opposite_directions(blobs):
    worst, best = distort(blobs, {"adversarial": 0.2, "error-minimising": 0.2}).runs
    assert best.utility_loss < 0 < worst.utility_loss


def test_a_wider_range_lets_the_learned_distortion_grow(blobs):
    [run] = distort(blobs, {"learned": 0.2}, settings=Settings(max_distortion=0.6)).runs
    assert 0.4 < run.distortion <= 0.6 + 1e-9
    capped = distort(blobs, "learned", settings=Settings(max_distortion=0.5))
    assert [run.strength for run in capped.runs if not run.threshold] == [0.4, 0.5]


@pytest.mark.parametrize("options", [{"release": "batch-mean"}, {"local_steps": 2}, {"model_radius": 3}])
def test_no_bound_is_given_where_the_constants_are_unknown(blobs, options):
    for run in distort(blobs, "learned", settings=Settings(**options)).runs:
        assert run.printed_bound is run.repaired_interval is None
        assert run.not_applicable
    with pytest.raises(ReadError, match="needs Theorem"):
        distort(blobs, "learned", target=0.9, settings=Settings(**options))


def test_the_seed_alone_decides_a_run(blobs):
    def document(chosen, seed):
        return json.loads(
            json.dumps(distort(blobs, chosen, settings=Settings(seed=seed, rounds=4)).to_json())
        )

    chosen = ["homomorphic", "secret-sharing", "learned", "gaussian"]
    assert document(chosen, 1) == document(chosen, 1) != document(chosen, 2)
    assert document("gaussian", 1)["runs"] == document(chosen, 1)["runs"][-4:]


def test_progress_rises_to_one(blobs):
    shares = []
    distort(blobs, ["none", "learned"], progress=lambda _, share: shares.append(share))
    assert shares == sorted(shares)
    assert shares[0] < 0.01 < 0.8 < shares[-2] <= shares[-1] == 1


def test_constant_columns_and_units_change_nothing(blobs):
    padded = Dataset(np.c_[blobs.features * [1e200, 1, 1e-200, 1, 1], np.full(80, 0.1)], blobs.labels)
    report = distort(padded, "none")
    assert report.runs[0].leakage == pytest.approx(distort(blobs, "none").runs[0].leakage)
    assert report.notes == ("Constant columns left out: 1.",)


def test_one_class_is_told_from_the_rest():
    assert (load_dataset("iris", positive="Virginica").labels > 0).tolist() == [False] * 100 + [True] * 50


@pytest.mark.parametrize(
    ("features", "labels", "message"),
    [
        ([[1, 2], [3, math.nan]], [0, 1], "row 2, column 2"),
        ([[1, 2], [3, "a"]], [0, 1], "table of numbers"),
        ([[1, 2], [3, 4]], [0, 1, 1], "one label for each row"),
        ([[1, 2], [3, 4]], [0, None], "row 2: the label is missing"),
        ([[1, 2], [3, 4]], [1, 1.0], "two classes are needed"),
        ([[1, 2], [3, 4], [5, 7]], [0, 1, 0], "too few rows"),
        ([[row, 1] for row in range(20)], [0, 1] * 10, "two feature columns must vary"),
    ],
)
def test_unusable_arrays_are_refused(features, labels, message):
    with pytest.raises(ReadError, match=message):
        distort(Dataset(features, labels), "none")
