"""What a check found. Results are plain data, so they cross process boundaries."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from symbolic.claims import Verdict

if TYPE_CHECKING:
    from proofs_checks.kernel.steps import Lemma


@dataclass
class Result:
    id: str
    verdict: Verdict
    statement: str
    given: list[str] = field(default_factory=list)
    reason: str = ""
    """For a person: how it was proved, what fails, or why it is undecided."""
    explanation: list[str] = field(default_factory=list)
    """The proof that search found, in words, a line a step. Indentation shows nesting."""
    witness: dict[str, Any] | None = None
    """An exact value for each variable, as text; nested lists for a family."""
    failing: str = ""
    """The relation that fails at the witness, or the term that has no value there."""
    sides: tuple[str, str] | None = None
    """The values of the two sides of `failing` at the witness."""
    points: int = 0
    """How many admissible points were tried."""
    rests_on: list[str] = field(default_factory=list)
    """The ids of all cited results that the proof uses, transitively."""
    uses: list[str] = field(default_factory=list)
    """The ids of the results that the written proof names."""
    steps: list[Result] = field(default_factory=list)
    """The steps of a written proof, or the parts of a group."""
    expect: Verdict | None = None
    note: str = ""
    seconds: float = 0.0
    file: str | None = None
    line: int | None = None
    let: str = ""
    """The kinds of the variables, as in "n: integer; p[x]: positive". The others are real."""
    certificate: Lemma | None = field(default=None, repr=False, compare=False)
    """The proof that the kernel accepted."""
    grade: str = ""
    """For an erratum, how much is wrong: one of `symbolic.claims.GRADES`."""
    role: str = ""
    """For a step of a document: `claim`, `definition`, `assumption` or `other`. Only a claim is judged."""
    label: str = ""
    """A step's place as the PDF shows it, such as "Lemma 3, (14)"."""
    premises: list[dict[str, Any]] = field(default_factory=list)
    """What the proof of a step used: each one's `statement`, `file`, `line` and `origin`."""
    assumes: list[str] = field(default_factory=list)
    """What that proof needs and the text does not say: signs, ranges of definition and integrality."""
    suspect: bool = False
    """Whether an `unknown` step probably holds a slip."""
    fix: str = ""
    """The LaTeX of the step after one small edit, which the kernel proved."""
    needs: str = ""
    """For an undecided step, a smaller statement from which the kernel proved it."""
    internal_error: bool = False
    """Whether lemmata itself failed on it."""
    column: int | None = None
    """For a step of a document, that of its relation sign."""
