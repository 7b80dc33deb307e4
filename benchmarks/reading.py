"""Does the time to read a LaTeX document grow linearly? Compares 30 pages with 300, in one run.

A page holds about 2,500 characters of prose, a new macro, new givens, and three displays.
"""

import tempfile
import time
from pathlib import Path
from string import Template

from proofs_checks.documents import read_steps

PREAMBLE = r"""\documentclass{article}
\DeclarePairedDelimiter{\norm}{\lVert}{\rVert}
\newcommand{\al}[1]{\begin{align}#1\end{align}}
% lemmata: given n \ge 1, 0 < \eta \le 1
% lemmata: integer n
\begin{document}
"""
PROSE = r"With step size $\eta$ the \emph{iterates} $x_t$ stay bounded, as Lemma~\ref{a} shows. " * 30
PAGE = Template(r"""
\newcommand{\rate$word}{c_{$page}}
% lemmata: given \rate$word > 0
\begin{proof}
% lemmata: given 0 < \delta < 1
\al{ \log\frac{\rate$word n}{\delta} &= \log(\rate$word) + \log n \\
  &\quad + \log\frac1\delta && \text{(expand)} \\
  &\le \rate$word + n + \frac{1}{\delta} + $page. }
Summing over the rounds gives
\[ \sum_{t=1}^n \eta \norm{g_t}^2 \le $page \sum_{t=1}^n \norm{g_t}^2 \]
and so
\begin{equation} \mathbb{E}[\eta X + $page] = \eta\,\mathbb{E}[X] + $page. \end{equation}
\end{proof}
""")


def document(pages: int) -> str:
    letters = str.maketrans("0123456789", "abcdefghij")
    body = (PROSE + PAGE.substitute(page=k, word=str(k).translate(letters)) for k in range(1, pages + 1))
    return PREAMBLE + "".join(body) + r"\end{document}"


def measure(path: Path, pages: int) -> float:
    path.write_text(document(pages), encoding="utf-8")
    times = []
    for _ in range(3):
        start = time.process_time()
        steps = read_steps(path)
        times.append(time.process_time() - start)
    if len(steps) != 4 * pages or any(step.skipped for step in steps):
        raise SystemExit("the document was not read in full")
    print(f"{pages:4} pages, {len(steps):5} steps: {min(times):.2f} s of CPU, best of 3")
    return min(times)


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        short, long = (measure(Path(folder) / "paper.tex", pages) for pages in (30, 300))
    print(f"ten times the pages take {long / short:.1f} times as long")


if __name__ == "__main__":
    main()
