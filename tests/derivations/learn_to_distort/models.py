"""Hypothesis strategies for the paper's finite models, as exact points that know no claim.

Independent draws seldom meet the givens, and when they do, the constants are so loose that every bound
holds. So a draw is a whole model, of any of several sizes, and each constant is the best that it admits.
"""

import math
from fractions import Fraction

from hypothesis import strategies as st

HALF = Fraction(1, 2)
SKEWS = st.sampled_from([HALF, Fraction(4, 5), Fraction(1, 10), Fraction(19, 20), Fraction(1, 3)])
SHARES = st.integers(0, 12).map(lambda n: Fraction(n, 12))
TILTS = st.sampled_from([HALF, Fraction(1, 100), Fraction(9, 10), Fraction(1, 8)])


def above(value):
    """A fraction at least the float, and barely more."""
    return Fraction(math.floor(value * 10**6) + 1, 10**6) if value else Fraction(0)


def mean(values):
    values = list(values)
    return sum(values) / len(values)


def mixture(weights, rows):
    return [sum(w * x for w, x in zip(weights, column, strict=True)) for column in zip(*rows, strict=True)]


def variation(p, q):
    return sum(abs(a - b) for a, b in zip(p, q, strict=True)) / 2


def distributions(size, least=0):
    weights = st.lists(st.sampled_from([1, 2, least, 5, 20]), min_size=size, max_size=size).filter(any)
    return weights.map(lambda row: [Fraction(w, sum(row)) for w in row])


@st.composite
def tilted(draw, centre, tilt, locally):
    """A distribution whose ratios to `centre` differ from 1 by about the tilt."""
    if locally:  # only the first two outcomes trade probability
        moved = tilt * min(centre[:2]) * draw(st.sampled_from([1, -1]))
        return [centre[0] + moved, centre[1] - moved, *centre[2:]]
    first, others = draw(st.sampled_from([1, -1])), st.sampled_from([1, -1, 0])
    signs = [first, -first, *(draw(others) for _ in centre[2:])]
    row = [p * (1 + tilt * sign) for p, sign in zip(centre, signs, strict=True)]
    return [p / sum(row) for p in row]


@st.composite
def beliefs(draw):
    """Three beliefs, of which the protected one may have learned nothing."""
    size = draw(st.integers(2, 5))
    prior, seen = draw(distributions(size, 1)), draw(distributions(size, 1))
    protected = draw(st.sampled_from([prior, seen]) | distributions(size, 1))
    return {"A": protected, "B": prior, "S": seen, "alpha": draw(SKEWS)}


@st.composite
def clients(draw):
    """Clients with one law of the parameter, whose priors are the mixtures of their posteriors."""
    count, most = draw(st.sampled_from([(1, 8), (2, 6), (12, 2)]))
    outcomes, parameters = draw(st.integers(2, most)), draw(st.integers(2, 3))
    even, rare = [Fraction(1, outcomes)] * outcomes, [Fraction(1, 50)] * (outcomes - 1)
    centre = draw(st.sampled_from([even, [*rare, 1 - sum(rare)]]) | distributions(outcomes, 1))
    tilt = draw(TILTS)
    posterior = tilted(centre, tilt, draw(st.booleans()))
    first = draw(posterior)
    opposite = [c + (c - p) / 2 for c, p in zip(centre, first, strict=True)]
    others = posterior | st.just(opposite) if min(opposite) > 0 else posterior
    posteriors = [first, *(draw(others) for _ in range(parameters - 1))]

    # Parameter 1 is the best. It keeps a share of the probability, and the others divide the rest.
    utility = [Fraction(1), *(draw(SHARES) / 2 for _ in range(parameters - 1))]
    kept, rest = (
        draw(st.sampled_from([Fraction(n, 12) for n in (4, 3, 1, 9)])),
        draw(distributions(parameters - 1, 1)),
    )
    after = [kept, *((1 - kept) * share for share in rest)]
    best = [Fraction(w == 0) for w in range(parameters)]
    before = draw(st.sampled_from([best, best, best, best[::-1], None]))
    if before is None:  # no protection at all
        before = after = best[::-1]
    uniform = [Fraction(1, parameters)] * parameters
    law = draw(st.sampled_from([after, after, after, uniform])) if min(after) else uniform
    prior = mixture(law, posteriors)

    pairs = [(p, b) for row in posteriors for p, b in zip(row, prior, strict=True)]
    margin = 1 - max(utility[1:])
    own = {"f": posteriors, "B": prior, "Po": before, "Pd": after}
    each = {**own, "U": utility, "U_max": 1, "Delta": margin * Fraction(999, 1000), "G": margin}
    shared = {
        "alpha": draw(SKEWS),
        "difference": max(abs(p - b) for p, b in pairs),
        "ratio": above(max(abs(math.log(p / b)) for p, b in pairs)),
        "delta_TV": max(variation(row, prior) for row in posteriors),
        "eta": max(variation(row, other) for row in posteriors for other in posteriors),
    }
    return {
        "one": {**own, **shared, "nu": law, "b": min(prior), "mu": centre},
        "all": {
            **{name: [value] * count for name, value in each.items()},
            **shared,
            "Qo": before,
            "Qd": after,
        },
    }


@st.composite
def attacks(draw):
    """Samples on a line, and a gradient that may bend at 1/2. A guess may be the truth or the release."""
    samples, steps = draw(st.sampled_from([1, 2, 3])), draw(st.sampled_from([1, 2, 4, 10]))
    slope, bend = draw(st.sampled_from([1, 2, HALF])), draw(st.sampled_from([0, 0, 3]))

    def gradient(x):
        return slope * (x + bend * max(x - HALF, 0))

    rows = st.lists(SHARES, min_size=samples, max_size=samples)
    truth = draw(rows)
    level = mean(map(gradient, truth)) / slope
    alike = min(level, (level + bend * HALF) / (1 + bend))  # it has the mean gradient of the truth
    released = draw(rows | st.just([alike] * samples))
    guesses = [draw(st.sampled_from([truth, released]) | rows)]
    guesses += [draw(st.sampled_from([released, released, truth]) | rows)] * (steps - 1)
    misses = [[gradient(z) - gradient(x) for z, x in zip(row, released, strict=True)] for row in guesses]

    def column(row):
        return [[value] for value in row]

    return {
        **{"x0": column(truth), "x": column(released), "gx": column(map(gradient, released))},
        **{"z": [*map(column, guesses)], "gz": [column(map(gradient, row)) for row in guesses]},
        **{"D": 1, "p": 0, "c_b": 1 / Fraction(slope), "eps": draw(SHARES)},
        "regrets": [
            sum(abs(mean(row)) for row in misses),
            sum(mean(map(abs, row)) for row in misses),
            sum(sum(map(abs, row)) for row in misses),
        ],
    }


def points(statement):
    """A strategy of lists of points for a statement about one of the models, or None for any other.

    The points of a list differ in one constant, the least first: the statement says which it means.
    """
    indices = {variable.name: len(variable.indices) for variable in statement.variables}
    if "x0" in indices:
        return attacks().map(lambda point: [{**point, "c_2": regret} for regret in point["regrets"]])
    if "A" in indices:
        return beliefs().map(lambda point: [point])
    if indices.get("f", 0) < 2 and "U" not in indices:
        return None

    def with_each_delta(model):
        point = model["all" if "size_k" in indices else "one"]
        deltas = [point["difference"], point["ratio"], point["difference"] / min(model["one"]["mu"])]
        return [{**point, "delta": delta} for delta in deltas]

    return clients().map(with_each_delta)
