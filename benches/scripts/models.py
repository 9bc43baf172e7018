"""The models of this folder in numba and SciPy. `models.py NAME SIDE GENERATIONS` prints the seconds of stepping."""

import sys
import time

import numba
import numpy as np
import scipy.fft
from numpy.typing import NDArray

Reals = NDArray[np.float64]
States = NDArray[np.uint8]


@numba.njit
def wrap(cells: Reals | States, border: int) -> None:
    """Fills a border with the far side's cells, so that the loops inside it can be vectorised."""
    side: int = len(cells) - 2 * border
    for line in range(border):
        cells[line], cells[side + border + line] = cells[side + line], cells[border + line]
    for y in range(len(cells)):
        for line in range(border):
            cells[y, line], cells[y, side + border + line] = cells[y, side + line], cells[y, border + line]


@numba.njit
def react(a: Reals, b: Reals, new_a: Reals, new_b: Reals) -> None:
    for y in range(1, len(a) - 1):
        for x in range(1, len(a) - 1):
            reaction: float = a[y, x] * b[y, x] * b[y, x]
            around_a: float = a[y - 1, x] + a[y + 1, x] + a[y, x - 1] + a[y, x + 1] - 4 * a[y, x]
            around_b: float = b[y - 1, x] + b[y + 1, x] + b[y, x - 1] + b[y, x + 1] - 4 * b[y, x]
            new_a[y, x] = a[y, x] + 0.2 * around_a - reaction + 0.04 * (1 - a[y, x])
            new_b[y, x] = b[y, x] + 0.1 * around_b + reaction - 0.1 * b[y, x]


def gray_scott(side: int, generations: int) -> None:
    a, b = np.ones((side + 2, side + 2)), 0.1 + 0.3 * np.random.rand(side + 2, side + 2)
    new_a, new_b = a.copy(), b.copy()
    for _ in range(generations):
        wrap(a, 1)
        wrap(b, 1)
        react(a, b, new_a, new_b)
        a, b, new_a, new_b = new_a, new_b, a, b


def lenia(side: int, generations: int) -> None:
    y, x = np.mgrid[-12:13, -12:13]
    weights: Reals = np.zeros((side, side))
    weights[y, x] = np.exp(-((np.hypot(x, y) - 6) ** 2) / 8) / 189
    spectrum, a = scipy.fft.rfft2(weights), 0.5 * np.random.rand(side, side)
    for _ in range(generations):
        sums: Reals = scipy.fft.irfft2(scipy.fft.rfft2(a) * spectrum, a.shape)
        a = np.clip(a + 0.1 * (2 * np.exp(-((sums - 0.25) ** 2) / 0.003) - 1), 0, 1)


@numba.njit
def vote(cells: States, new: States) -> None:
    for y in range(len(cells) - 4):
        for x in range(len(cells) - 4):
            votes: np.uint8 = np.uint8(0)
            for dy in range(5):
                for dx in range(5):
                    votes = np.uint8(votes + cells[y + dy, x + dx])
            new[y + 2, x + 2] = (votes == 12) | (votes > 13)


def majority(side: int, generations: int) -> None:
    cells: States = np.random.randint(0, 2, (side + 4, side + 4), np.uint8)
    new: States = cells.copy()
    for _ in range(generations):
        wrap(cells, 2)
        vote(cells, new)
        cells, new = new, cells


@numba.njit
def ising(side: int, generations: int) -> None:
    spins = 2 * np.random.randint(0, 2, (side, side)).astype(np.int8) - 1
    for _ in range(generations * side * side):
        x, y = np.random.randint(side), np.random.randint(side)
        around: int = spins[y - 1, x] + spins[(y + 1) % side, x] + spins[y, x - 1] + spins[y, (x + 1) % side]
        rise: float = 2.0 * spins[y, x] * around
        if rise <= 0 or np.random.random() < np.exp(-rise / 2.3):
            spins[y, x] = -spins[y, x]


def main(name: str, side: str, generations: str) -> None:
    model = {"gray_scott": gray_scott, "lenia": lenia, "majority": majority, "ising": ising}[name]
    model(32, 1)  # So that numba's compiling is not counted.
    start: float = time.perf_counter()
    model(int(side), int(generations))
    print(time.perf_counter() - start)


main(*sys.argv[1:])
