"""The rules. Each checks one step against a context and adds what the step shows."""

from __future__ import annotations

from dataclasses import dataclass, field
from weakref import WeakKeyDictionary

from proofs_checks.kernel.arith import follows
from proofs_checks.kernel.balls import Piece, halves
from proofs_checks.kernel.calculus import continuity, derivative, smoothness
from proofs_checks.kernel.context import Context, is_integer, within
from proofs_checks.kernel.limits import limit
from proofs_checks.kernel.steps import (
    Arith,
    Citation,
    Fact,
    Generalize,
    Instance,
    InTheLimit,
    Lemma,
    Monotone,
    Numeric,
    Rejected,
    Smaller,
    Source,
    Split,
    Step,
    Steps,
    Use,
)
from symbolic.precision import working_precision
from symbolic.syntax.axioms import AXIOMS, axiom
from symbolic.syntax.domain import conditions, integral
from symbolic.syntax.errors import ReadError
from symbolic.syntax.printer import text
from symbolic.syntax.statement import Statement, Variable
from symbolic.syntax.substitution import Lambda, body_at, substitute
from symbolic.syntax.tree import ZERO, ForAll, Node, Or, Var, rel

_MAX_PRECISION, _MAX_ORDER = 1 << 16, 8
_SEAL = object()


@dataclass(frozen=True)
class Theorem:
    """`statement` is true if the `citations` are. Only `check` makes one."""

    statement: Statement
    citations: tuple[Citation, ...]
    seal: object = field(repr=False)

    def __post_init__(self) -> None:
        if self.seal is not _SEAL:
            raise Rejected("only the kernel makes theorems")


_theorems: WeakKeyDictionary[Lemma, Theorem] = WeakKeyDictionary()


def check(lemma: Lemma) -> Theorem:
    """Replay a certificate from its givens alone. Raises `Rejected` unless every step follows."""
    if lemma not in _theorems:
        checker = Checker(lemma.statement, lemma.measure)
        try:
            context = Context(lemma.statement)
            if lemma.measure is not None:
                context.require([integral(lemma.measure)])
            checker.run(lemma.steps, context).require([lemma.statement.goal])
        except RecursionError:
            raise Rejected("the rewriting does not end, or the proof is nested too deeply") from None
        except ReadError as error:  # one name is both an index and a family
            raise Rejected(error.cause) from None
        _theorems[lemma] = Theorem(lemma.statement, tuple(checker.citations), _SEAL)
    return _theorems[lemma]


class Checker:
    """The rules, within the proof of one statement."""

    def __init__(self, statement: Statement, measure: Node | None = None) -> None:
        self.statement, self.measure = statement, measure
        self.citations: dict[Citation, None] = {}

    def run(self, steps: Steps, context: Context) -> Context:
        for step in steps:
            if not context.contradictory:
                self.apply(step, context)
        return context

    def apply(self, step: Step, context: Context) -> None:
        match step:
            case Use():
                self._use(step, context)
            case Arith():
                _arith(step, context)
            case Split():
                self._split(step, context)
            case Generalize():
                self._generalize(step, context)
            case Instance():
                _instance(step, context)
            case Monotone():
                self._monotone(step, context)
            case InTheLimit():
                self._in_the_limit(step, context)
            case Numeric():
                _numeric(step, context)
            case _:
                raise Rejected(f"{step!r} is not a step")

    def statement_of(self, source: Source) -> Statement | None:
        match source:
            case Lemma():
                self.citations |= dict.fromkeys(check(source).citations)
                return source.statement
            case Citation():
                if source.statement is not None:
                    Context(source.statement)  # refuses a variable that is not declared
                self.citations[source] = None
                return source.statement
            case Fact(name) if name in AXIOMS:
                return axiom(name)
            case Smaller() if self.measure is not None:
                return self.statement
        raise Rejected(f"there is no such fact or induction hypothesis: {source!r}")

    def _use(self, step: Use, context: Context) -> None:
        statement = self.statement_of(step.source)
        if statement is None:
            return
        values = dict(step.values)
        if sorted(values) != sorted(variable.name for variable in statement.variables):
            raise Rejected("a use needs one value for each variable")
        for variable in statement.variables:
            _require_value(variable, values[variable.name], context)
        has_families = any(isinstance(value, Lambda) for value in values.values())
        for given in statement.givens:
            # A given also says that it has a value. A family that ignores its index would lose
            # that: f[x] > 0 makes x an integer, and 1 > 0 does not.
            implied = conditions(given) if has_families else ()
            context.require(substitute(formula, values) for formula in (*implied, given))
        if isinstance(step.source, Smaller) and self.measure is not None:
            measure = substitute(self.measure, values)
            context.require([rel(measure, ">=", 0), rel(measure, "<", self.measure)])
        # The source vouches for its own operations, but not for those in the terms that replace
        # its families, which it took to have a value everywhere.
        goal = substitute(statement.goal, values)
        if isinstance(step.source, Citation) and any(isinstance(part, Or) for part in goal.walk()):
            context.require_defined(goal)
        if has_families:
            vouched = {substitute(condition, values) for condition in conditions(statement.goal)}
            for condition in conditions(goal):
                if condition not in vouched and not context.knows(condition):
                    raise Rejected(f"{text(goal)} needs {text(condition)}, which has not been shown")
                context.add(condition)
        context.add(goal)

    def _split(self, step: Split, context: Context) -> None:
        context.require([Or(tuple(branch.condition for branch in step.branches))])
        context.require_declared(step.goal)
        for branch in step.branches:
            child = context.child()
            child.add(branch.condition)
            self.run(branch.steps, child).require([step.goal])
        context.add(step.goal)

    def _generalize(self, step: Generalize, context: Context) -> None:
        context.require_declared(step.goal)
        context.require(integral(limit) for limit in step.goal.children[1:])
        child = context.enter(step.goal, step.variable)
        self.run(step.steps, child).require([body_at(step.goal, Var(step.variable))])
        context.add(step.goal)

    def _monotone(self, step: Monotone, context: Context) -> None:
        function, name = step.function, step.variable
        context.require([rel(step.low, "<" if step.strict else "<=", step.high)])
        slope = derivative(function, name)
        segment = context.child()
        segment.declare(Variable(name))
        segment.add(rel(step.low, "<=", Var(name)))
        segment.add(rel(Var(name), "<=", step.high))
        self.run(step.closed, segment).require_defined(function)
        segment.require(continuity(function, name))
        segment.add(rel(step.low, "<", Var(name)))
        segment.add(rel(Var(name), "<", step.high))
        self.run(step.inside, segment).require(smoothness(function, name))
        segment.require([rel(slope, ">" if step.strict else ">=", 0)])
        start, end = (substitute(function, {name: point}) for point in (step.low, step.high))
        context.add(rel(start, "<" if step.strict else "<=", end))

    def _in_the_limit(self, step: InTheLimit, context: Context) -> None:
        far = context.child()
        far.declare(Variable(step.variable, integer=True))
        far.add(rel(Var(step.variable), ">=", 1))
        self.run(step.steps, far).require([rel(step.function, ">=", 0)])
        context.require_declared(ForAll(rel(step.function, ">=", 0), step.variable, ZERO, None))
        context.add(rel(limit(step.function, step.variable, context.knows, context.integers), ">=", 0))


def _require_value(variable: Variable, value: Node | Lambda, context: Context) -> None:
    if not variable.indices and isinstance(value, Node):
        context.require_defined(value)
        if variable.integer:
            context.require([integral(value)])
    elif isinstance(value, Lambda) and len(value.parameters) == len(variable.indices) > 0:
        if len(set(value.parameters)) < len(value.parameters):
            raise Rejected(f"the value of {variable.name} names an index twice")
        closed: Node = rel(value.body, "=", 0)
        for parameter in value.parameters:
            closed = ForAll(closed, parameter, ZERO, None)
        context.require_declared(closed)
        if variable.integer and not is_integer(value.body, {*context.integers, *value.parameters}):
            raise Rejected(f"{variable.name} must be an integer, unlike {text(value.body)}")
    else:
        raise Rejected(f"the value of {variable.name} has the wrong number of indices")


def _arith(step: Arith, context: Context) -> None:
    context.require((*step.using, *step.rewriting))
    context.require_defined(step.goal)
    if not follows(step, context.integers):
        raise Rejected(f"{text(step.goal)} does not follow by polynomial arithmetic")
    context.add(step.goal)


def _instance(step: Instance, context: Context) -> None:
    context.require([step.known, integral(step.term), *within(step.term, step.known)])
    context.add(body_at(step.known, step.term))


def _numeric(step: Numeric, context: Context) -> None:
    context.require_defined(step.goal)
    for side in step.box:
        context.require([rel(side.low, "<=", Var(side.variable)), rel(Var(side.variable), "<=", side.high)])
    if not 2 <= step.precision <= _MAX_PRECISION or step.order > _MAX_ORDER:
        raise Rejected("the precision or the order is out of range")
    if len({side.variable for side in step.box}) != len(step.box):
        raise Rejected("a box names a variable twice")
    pieces = [step.box]
    with working_precision(step.precision):
        for split in step.splits:
            if not pieces or split >= len(step.box):
                raise Rejected("a split does not fit the box")
            box = pieces.pop()
            if split >= 0:
                pieces += reversed(halves(box, split))
            elif not Piece(box).holds(step.goal, step.order):
                raise Rejected(f"ball arithmetic does not show {text(step.goal)}")
    if pieces:
        raise Rejected("a piece of the box was not checked")
    context.add(step.goal)
