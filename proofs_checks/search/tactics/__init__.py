"""The tactics, in the order in which they are tried, each with the least depth at which it is.

A tactic gets a simplified goal with 0 on the right. If that is an inequality, its left side is
one irreducible polynomial in the atoms.
"""

from __future__ import annotations

from proofs_checks.search.tactics import (
    arithmetic,
    cases,
    classical,
    concavity,
    coordinates,
    elimination,
    events,
    extremes,
    induction,
    instances,
    intervals,
    limits,
    logarithms,
    magnitudes,
    means,
    monotone,
    polynomials,
    potentials,
    powers,
    radicals,
    roots,
    series,
    substitution,
    sums,
    tangents,
    vectors,
    wholes,
)
from proofs_checks.search.tactics.kinds import Tactic, Tactics

AT_AN_OUTCOME: Tactics = ((1, wholes.as_numbers),)
"""These get a claim about each outcome first, as one between conditional means is."""
OPENING: Tactics = (
    *AT_AN_OUTCOME,
    (1, magnitudes.by_convexity),
    (1, magnitudes.termwise),
    (1, potentials.by_potential),
    (1, vectors.among_vectors_alone),
    (1, arithmetic.from_the_nearest),
    (1, events.by_implication),
)
"""These get a whole claim, or a step of a written proof, before anything else does."""
AS_WRITTEN: Tactics = (
    (0, vectors.by_inner_products),
    (1, events.by_implication),
    (1, events.by_union),
    (1, sums.by_geometric_means),
    (1, coordinates.coordinatewise),
    (1, coordinates.at_largest_entries),
    (1, coordinates.by_vanishing_norm),
    (1, vectors.by_removing_a_norm),
    (1, coordinates.by_summing_a_law),
    (1, tangents.by_tangents),
    (1, polynomials.under_constraints),
    (1, roots.by_squaring_odd_part),
    (1, radicals.by_hoelder),
    (1, powers.by_jensen),
    (1, sums.termwise_as_written),
    (1, instances.by_summing),
    (1, instances.by_bounding_factors),
    (1, means.by_inequalities),
    (2, potentials.by_potential),
    (2, classical.by_matching),
    (2, arithmetic.as_written),
)
"""These alone get the goal before it is simplified."""
STRUCTURAL: Tactics = (
    (0, vectors.by_inner_products),
    (0, arithmetic.with_facts),
    (1, coordinates.coordinatewise),
    (1, logarithms.before_cases),
    (1, cases.on_pieces),
    (1, cases.on_few_integers),
    (1, substitution.pointwise),
    (1, series.by_binomial_theorem),
    (1, means.once_simplified),
    (1, sums.by_swapping),
    (1, sums.termwise),
    (1, instances.on_steps),
    (1, instances.by_further_instances),
    (1, instances.by_one_term),
    (1, sums.on_emptiness),
    (1, extremes.by_extreme_term),
)
EQUALITY: Tactics = (
    (1, cases.on_hypotheses),
    (1, logarithms.by_undoing),
    (1, induction.by_induction),
    (1, logarithms.by_taking_logs),
    (1, arithmetic.with_effort),
    (0, substitution.by_naming),
    (2, cases.both_directions),
    (2, series.by_closed_form),
)
INEQUALITY: Tactics = (
    (1, polynomials.by_differences),
    (1, polynomials.by_sums_of_squares),
    (1, elimination.by_hypothesis),
    (1, logarithms.by_undoing),
    (1, induction.for_families),
    (0, substitution.by_naming),
    (1, roots.by_squaring_algebraic),
    (1, logarithms.of_two_products),
    (1, logarithms.by_tangents),
    (1, logarithms.by_merging),
    (1, series.by_gamma),
    (1, induction.for_sums_and_factorials),
    (1, intervals.by_few_boxes),
    (1, monotone.by_monotonicity),
    (1, arithmetic.with_effort),
    (2, limits.at_infinity),
    (2, limits.with_a_tail),
    (2, logarithms.by_taking_logs),
    (2, induction.for_powers),
    (2, series.by_strengthening),
    (2, series.by_closed_form),
    (2, roots.by_squaring),
    (2, limits.by_descent),
    (2, elimination.by_library),
    (2, concavity.by_concavity),
    (2, cases.on_hypotheses),
    (2, substitution.by_removing_a_variable),
    (2, substitution.by_inverting),
    (2, intervals.near_a_zero),
    (3, cases.on_negative_bases),
    (3, cases.on_the_least_integer),
    (3, intervals.by_cutting),
    (4, intervals.by_many_boxes),
)
RESTATING: tuple[Tactic, ...] = (cases.on_pieces, substitution.by_naming, logarithms.of_two_products)
"""These hand on an equivalent, simpler goal, and return None where they do not apply. Once that
goal has failed, the tactics after them are unlikely to do better, and get less depth."""
