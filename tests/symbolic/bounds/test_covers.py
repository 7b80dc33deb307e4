"""What the derivations cite about types and covers, by enumeration."""

import math
from collections import Counter
from fractions import Fraction
from itertools import product

import pytest

from proofs_checks.experiments import covers
from symbolic import catalog
from symbolic.catalog.generalization.cell_size import unfolded
from symbolic.catalog.generalization.sharper import COVERS
from symbolic.numeric import precise

SMALL = [
    (n, z) for z, most in ((2, 16), (3, 13), (4, 10), (5, 7), (6, 5), (7, 4)) for n in range(1, most + 1)
]


def promised(key, n, z, size):
    """The catalogue's own distance and number of cells."""
    cover, bound = COVERS[key], catalog.get(f"generalization/{key}-bound")
    point = {name: Fraction(v) for name, v in {"N": n, "Z": z, "K": z - 1, cover.parameter: size}.items()}
    cells = precise.value(unfolded(bound, f"exp({cover.log_cells})"), point)
    return precise.exactly(unfolded(bound, cover.distance), point), round(float(cells))


@pytest.mark.parametrize(("n", "z"), list(product(range(1, 6), range(1, 5))))
def test_the_number_of_types(n, z):
    types = {tuple(Counter(sample)[letter] for letter in range(z)) for sample in product(range(z), repeat=n)}
    assert sorted(types) == list(covers.datasets(n, z))
    assert len(types) == math.comb(n + z - 1, z - 1) <= (n + 1) ** (z - 1)  # (98), Claim 1
    assert (len(types) == (n + 1) ** (z - 1)) == (z <= 2)


@pytest.mark.parametrize(("k", "t"), list(product(range(1, 6), range(1, 7))))
def test_the_recursion_and_lemma_3(k, t):
    count = covers.cells_under_simplex(k, t)
    assert count == covers.cells_by_recursion(k, t) == math.comb(t + k - 1, k)
    assert count <= (t + Fraction(k - 1, 2)) ** k / math.factorial(k)


def test_the_printed_centres_need_not_be_datasets():
    assert not covers.geometric_cover(6, 4, 7).valid
    assert covers.simplex_cover(6, 4, 7).valid


def test_the_covers_of_appendices_f_and_g():
    for n, z in SMALL:
        for t in range(1, n + 1):
            cover = covers.simplex_cover(n, z, n // t + 1)
            assert cover.valid
            assert cover.size <= covers.cells_by_recursion(z - 1, t) <= t ** (z - 1)
            assert cover.radius <= (Fraction(n, 2 * t) + Fraction(1, 2)) * (z - 1)  # (52)


@pytest.mark.parametrize("key", ["covering", "hybrid"])
def test_the_sharper_covers(key):
    attained = 0
    for n, z in SMALL:
        for size in range(n // 2 + 2) if key == "covering" else range(1, n + 2):
            cover = (
                covers.simplex_cover(n, z, 2 * size + 1)
                if key == "covering"
                else covers.hybrid_cover(n, z, size)
            )
            radius, cells = promised(key, n, z, size)
            assert cover.valid
            assert cover.size == cells
            assert cover.radius <= radius
            attained += cover.radius == radius > 1
    assert attained


@pytest.mark.parametrize("source", [(0.5, 0.5), (0.03, 0.97), (0.2, 0.3, 0.5), (0.05, 0.15, 0.4, 0.4)])
@pytest.mark.parametrize("n", [2, 7, 24])
def test_the_typical_cover(n, source):
    z, u = len(source), math.sqrt(n * math.log(n))
    for m in range(1, 9):
        cover, (radius, cells) = covers.typical_cover(n, source, m), promised("typical", n, z, m)
        assert cover.valid
        assert 0 < cover.size <= cells
        assert cover.radius <= radius
    for t in range(1, math.floor(2 * u) + 1):
        cover = covers.typical_cover(n, source, math.floor(2 * u / t) + 1)
        assert cover.size <= t**z
        assert cover.radius <= (u / t + 1 / 2) * z / 2 <= u / t * z  # (75), (76)
