"""Polynomial reasoning, by normal forms and Z3. Each atom is a variable, and only roots are known."""

from __future__ import annotations

import math
from collections.abc import Collection
from functools import cache, lru_cache
from typing import Any

import z3

from proofs_checks.kernel.algebra import Normalizer, Polynomial, normal, root_degree
from proofs_checks.kernel.context import is_integer
from proofs_checks.kernel.signs import ALLOWED
from proofs_checks.kernel.steps import Arith, Rejected
from symbolic import clock
from symbolic.syntax.printer import text
from symbolic.syntax.tree import MIRRORED, And, Node, Or, Rel, lift

_EFFORT = 50_000_000
"""Z3's resource limit. Unlike a time limit, it gives the same answer on a loaded machine."""
_EASY = 20_000
_GENERAL = "(check-sat-using (then simplify smt))"
_shared_solver = cache(z3.Context)
_answers: dict[str, bool | int] = {}


class _Problem:
    """The SMT-LIB text that is unsatisfiable when the step is right. It holds no division."""

    def __init__(self, step: Arith, integers: Collection[str]) -> None:
        equations = dict(map(_atom_and_value, step.rewriting))
        self.form = Normalizer(equations).form if equations else normal
        self.integers = integers if step.integers else None
        self.names: dict[Node, str] = {}
        self.lines: dict[str, None] = {}
        self.goal = self.formula(step.goal)
        self.using = [] if self.goal == "true" else [self.formula(formula) for formula in step.using]

    def script(self) -> str:
        asserted = [f"(assert {formula})" for formula in (*self.using, f"(not {self.goal})")]
        method = "(check-sat-using qfnra-nlsat)" if self.integers is None else _GENERAL
        return "\n".join([*self.lines, *asserted, method])

    def name(self, node: Node, sort: str) -> str:
        if node not in self.names:
            self.names[node] = f"a{len(self.names)}"
            self.lines[f"(declare-const {self.names[node]} {sort})"] = None
        return self.names[node]

    def atom(self, atom: Node) -> str:
        if self.integers is not None and is_integer(atom, self.integers):
            return f"(to_real {self.name(atom, 'Int')})"
        new, name = atom not in self.names, self.name(atom, "Real")
        if new and (degree := root_degree(atom)):
            base = normal(atom.children[0])
            sides = {-1: [_number(base.coefficient.denominator), *[name] * degree]}
            sides[1] = [_number(base.coefficient.numerator)]
            for factor, power in base.factors:
                sides[1 if power > 0 else -1] += [self.polynomial(factor)] * abs(power)
            left, right = (f"(* {' '.join(side)})" for side in sides.values())
            self.lines[f"(assert (and (>= {name} 0.0) (= {left} {right})))"] = None
        return name

    def polynomial(self, factor: Polynomial) -> str:
        atoms = [self.atom(atom) for atom in factor.atoms]
        terms = [
            f"(* {_number(c)} {' '.join(a for a, n in zip(atoms, row, strict=True) for _ in range(n))})"
            if any(row)
            else _number(c)
            for row, c in factor.terms
        ]
        return atoms[0] if factor.is_atom else f"(+ {' '.join(terms)})"

    def formula(self, formula: Node) -> str:
        match formula:
            case And(parts):
                return f"(and true {' '.join(map(self.formula, parts))})"
            case Or(parts):
                return f"(or false {' '.join(map(self.formula, parts))})"
            case Rel(op, left, right):
                form = self.form(left - right)
                sign = (form.coefficient > 0) - (form.coefficient < 0)
                if not form.factors:
                    return "true" if sign in ALLOWED[op] else "false"
                # Only the sign matters, and a divisor, which is not zero, has that of its inverse.
                op, product = MIRRORED[op] if sign < 0 else op, [_number(1)]
                for factor, power in form.factors:
                    written = self.polynomial(factor)
                    product += [written] * (2 - power % 2)
                    if power < 0:
                        self.lines[f"(assert (distinct {written} 0.0))"] = None
                return f"({'distinct' if op == '!=' else op} (* {' '.join(product)}) 0.0)"
        return self.name(formula, "Bool")


def _number(value: int) -> str:
    digits = text(lift(abs(value)))
    return f"{digits}.0" if value >= 0 else f"(- {digits}.0)"


@lru_cache(maxsize=1 << 14)
def _atom_and_value(equation: Node) -> tuple[Node, Node]:
    if isinstance(equation, Rel) and equation.op == "=":
        left = normal(equation.left)
        if left.atoms == (left.node,):
            return left.node, equation.right
    raise Rejected(f"{text(equation)} does not give the value of an atom")


def _ask(solver: Any, script: str, effort: int, seconds: float) -> str:
    """Z3's reply, or "late". Its options belong to the whole process, so they are put back."""
    before, start = {name: z3.get_param(name) for name in ("rlimit", "timeout")}, clock.now()
    try:
        commands = f"(reset)(set-option :rlimit {effort})(set-option :timeout 0)\n{script}"
        with clock.alarm(seconds or math.inf, solver.interrupt):
            reply = str(z3.Z3_eval_smtlib2_string(solver.ref(), commands)).strip()
    except z3.Z3Exception:
        reply = "unknown"
    finally:
        z3.set_param(**before)
    is_late = reply not in ("sat", "unsat") and 0 < 0.9 * seconds <= clock.now() - start
    return "late" if is_late else reply


def _unsatisfiable(script: str, effort: int, seconds: float) -> bool | None:
    """Remembers each answer, or the effort that did not find one. A time-out shows neither."""
    answer = _answers.get(script, 0)
    if isinstance(answer, bool) or answer >= effort:
        return answer if isinstance(answer, bool) else None
    # A new solver takes longer to make than an easy question takes to answer. Any question that
    # needs more than a small part of its effort gets one, so that whether it is answered does not
    # depend on what was asked before. So does any about integers, where that matters most.
    reply = (
        "" if script.endswith(_GENERAL) else _ask(_shared_solver(), script, min(effort // 4, _EASY), seconds)
    )
    if reply not in ("sat", "unsat"):
        reply = _ask(z3.Context(), script, effort, seconds)
    if len(_answers) > 5000:
        _answers.clear()
    found = {"unsat": True, "sat": False}.get(reply)
    if reply != "late":
        _answers[script] = effort if found is None else found
    return found


def follows(step: Arith, integers: Collection[str], effort: int = _EFFORT, seconds: float = 0) -> bool | None:
    """Whether the goal follows, given that all the step's formulas have values and the listed ones hold.

    None if Z3 gives up. Search also sets a time limit, for the questions on which it counts too little work.
    """
    problem = _Problem(step, integers)
    return problem.goal in ("true", *problem.using) or _unsatisfiable(problem.script(), effort, seconds)
