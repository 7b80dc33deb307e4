"""Does the time to verify a LaTeX document grow linearly? Compares 20 pages with 200, in one run.

A page holds about 2,500 characters of prose, a new macro, new givens, and three displays.
"""

import json
import tempfile
from pathlib import Path
from string import Template

from papers import VERIFY, measure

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
\begin{proof}
% lemmata: given \rate$word > 0, 0 < \delta < 1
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


def seconds_for(path: Path, pages: int) -> float:
    path.write_text(document(pages), encoding="utf-8")
    wall, _, peak, output = measure([*VERIFY, path])
    verdicts = [result["verdict"] for result in json.loads(output)["results"]]
    if len(verdicts) != 4 * pages or "skipped" in verdicts:
        raise SystemExit("the document was not read in full")
    proved = verdicts.count("proved")
    print(f"{pages:4} pages, {len(verdicts)} steps, {proved} proved: {wall:.1f} s, {peak / 2**20:.0f} MB")
    return wall


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        short, long = (seconds_for(Path(folder) / "paper.tex", pages) for pages in (20, 200))
    print(f"ten times the pages take {long / short:.1f} times as long")


if __name__ == "__main__":
    main()
