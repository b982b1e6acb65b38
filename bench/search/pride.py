"""Lion Swarm Optimization, which minimises a cost over a box.

`g` is the pride's best position, `p` one lion's own best, and `gamma` a draw from N(0, 1) for each
coordinate. Each has shape (D,). `t` counts the moves already made, out of `moves`, the paper's T.
"""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]

# The updates multiply by the position, so a coordinate at zero cannot move, and one near zero hardly
# does. In 0..1 that would trap lions at each range's low end, and in −1..1 at its middle. In 1..2 the
# origin is out of reach, and a move is at most twice as long at one end of a range as at the other.
LOW, UP = 1.0, 2.0
STEP = 0.1 * (UP - LOW)
ADULT_SHARE = 0.2
MOVES_PER_DEAL = 10
SMALLEST_POPULATION = 3  # a king, a lioness and a cub


def king_update(p: Array, g: Array, gamma: Array) -> Array:
    """x = g · (1 + gamma ‖p − g‖). A king who holds the best position stays on it."""
    return g * (1 + gamma * float(np.linalg.norm(p - g)))


def lioness_update(p: Array, p_partner: Array, alpha_f: float, gamma: Array) -> Array:
    """x = (p + p_partner)/2 · (1 + alpha_f gamma)."""
    return (p + p_partner) / 2 * (1 + alpha_f * gamma)


def cub_update(p: Array, z: Array, alpha_c: float, gamma: Array) -> Array:
    """x = (p + z)/2 · (1 + alpha_c gamma)."""
    return (p + z) / 2 * (1 + alpha_c * gamma)


def cub_target(q: float, g: Array, p_mother: Array) -> Array:
    """z: the cub follows the king, follows its mother, or is driven to the far side of the box."""
    if q <= 1 / 3:
        return g
    if q < 2 / 3:
        return p_mother
    return LOW + UP - g


def lioness_disturbance(t: int, moves: int) -> float:
    """alpha_f = step · exp(−30 (t/T)^10)."""
    return STEP * math.exp(-30 * (t / moves) ** 10)


def cub_disturbance(t: int, moves: int) -> float:
    """alpha_c = step · (T − t)/T."""
    return STEP * (moves - t) / moves


@dataclass(frozen=True)
class Roles:
    """Every other lion is a cub."""

    king: int
    lionesses: tuple[int, ...]


def deal_roles(costs: Array) -> Roles:
    """The best fifth are adults, but never fewer than two, and the best of all is king."""
    adults = max(2, round(ADULT_SHARE * len(costs)))
    king, *lionesses = (int(lion) for lion in np.argsort(costs, kind="stable")[:adults])
    return Roles(king, tuple(lionesses))


class Pride:
    """Call `remember` with the first generation, then `move` and `remember` in turn."""

    def __init__(self, population: int, dimensions: int, moves: int, rng: np.random.Generator) -> None:
        self.moves = moves
        self.rng = rng
        self.t = 0
        self.p = np.full((population, dimensions), np.nan)
        self.p_costs = np.full(population, np.inf)
        self.g = np.full(dimensions, np.nan)
        self.g_cost = math.inf
        self.roles = deal_roles(self.p_costs)

    def remember(self, positions: Array, costs: Array) -> None:
        """Take one generation, (N, D) and (N,). A cost that is not finite improves on nothing."""
        for lion in np.flatnonzero(np.isfinite(costs) & (costs < self.p_costs)):
            self.p[lion], self.p_costs[lion] = positions[lion], costs[lion]
            if costs[lion] < self.g_cost:
                self.g, self.g_cost = positions[lion].copy(), costs[lion]

    def move(self) -> Array:
        """The next generation, (N, D)."""
        if self.t % MOVES_PER_DEAL == 0 or not self._has_best(self.roles.king):
            self.roles = deal_roles(self.p_costs)
        positions = np.stack([self._next_position(lion) for lion in range(len(self.p))])
        self.t += 1
        return positions.clip(LOW, UP)

    def _next_position(self, lion: int) -> Array:
        p: Array = self.p[lion]
        if not self._has_best(lion):
            return self.rng.uniform(LOW, UP, p.shape)
        gamma = self.rng.standard_normal(p.shape)
        t = min(self.t, self.moves - 1)  # past T, alpha_c would grow again with the other sign
        if lion == self.roles.king:
            return king_update(p, self.g, gamma)
        p_lioness = self.p[self._lioness_for(lion)]
        if lion in self.roles.lionesses:
            return lioness_update(p, p_lioness, lioness_disturbance(t, self.moves), gamma)
        z = cub_target(self.rng.random(), self.g, p_lioness)
        return cub_update(p, z, cub_disturbance(t, self.moves), gamma)

    def _lioness_for(self, lion: int) -> int:
        """A partner or a mother, drawn afresh. The king stands in when there is none."""
        others = [other for other in self.roles.lionesses if other != lion and self._has_best(other)]
        return others[self.rng.integers(len(others))] if others else self.roles.king

    def _has_best(self, lion: int) -> bool:
        return math.isfinite(self.p_costs[lion])
