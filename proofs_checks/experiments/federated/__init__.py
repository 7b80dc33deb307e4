"""The Learn-to-Distort-Data framework, running: federated training, an attacker, and the paper's bounds."""

from proofs_checks.experiments.federated.csv_file import read_csv
from proofs_checks.experiments.federated.data import Dataset, load_dataset
from proofs_checks.experiments.federated.experiment import distort
from proofs_checks.experiments.federated.measurements import LeastLoss, Run, Thresholds
from proofs_checks.experiments.federated.report import Report
from proofs_checks.experiments.federated.settings import Settings

__all__ = [
    "Dataset",
    "LeastLoss",
    "Report",
    "Run",
    "Settings",
    "Thresholds",
    "distort",
    "load_dataset",
    "read_csv",
]
