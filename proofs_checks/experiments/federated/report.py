"""The outcome of an experiment as users hold it: it prints and plots itself."""

from __future__ import annotations

import io
from typing import TYPE_CHECKING

from proofs_checks.experiments.federated.measurements import Measurements

if TYPE_CHECKING:
    from matplotlib.figure import Figure
    from rich.console import Console, ConsoleOptions, RenderResult


class Report(Measurements):
    def plot(self) -> Figure:
        """The privacy-utility plot."""
        from proofs_checks.experiments.federated.plot import figure

        return figure(self)

    def __str__(self) -> str:
        from rich.console import Console

        page = io.StringIO()
        Console(file=page, width=80, color_system=None, force_jupyter=False).print(self)
        return "\n".join(line.rstrip() for line in page.getvalue().splitlines())

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        from proofs_checks.experiments.federated.terminal import page

        yield page(self, console, options.max_width)
