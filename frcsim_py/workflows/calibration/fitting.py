"""Least squares over the parameters that the data determine, and how sure each one is."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

import numpy as np
from scipy.optimize import least_squares
from scipy.special import huber

from frcsim_py.workflows.calibration.parameters import Parameter, Values, implausible
from frcsim_py.workflows.calibration.residuals import Residuals
from frcsim_py.world.checks import Array

MOST_EVALUATIONS = 12  # in one search
NUDGE = 0.02  # of a typical change: large enough to step over the roughness of contacts
OUTLIER = 2.0  # robust standard deviations; beyond it an error counts only linearly
DOUBT = 0.25  # of a typical change: an estimate that is less sure than this says nothing
CLEAR = 4.0  # standard deviations
OWN_SHARE = 0.02  # of a parameter's effect, the least that no earlier ones may be able to mimic
PARTNER_SHARE = 0.1  # of a held parameter's effect, what another must mimic to be named with it
SHORTEST_BLOCK = 0.25  # s: errors further apart than a block count as independent
BLOCKS = 30
LEAST_ERROR = 0.1  # of the noise, so that a log without any doesn't make everything certain
LEFT_OUT = 0.7  # of a block: were it all, what only one step test shows would be wholly unknown

Measured = dict[Parameter, tuple[float, float]]  # a value and its standard deviation


@dataclass
class Estimate:
    values: Values = field(default_factory=dict)
    covariance: Array = field(default_factory=lambda: np.zeros((0, 0)))  # in the values' order
    # What stays as the model has it, with the fitted parameters that would have the same effect.
    held: dict[Parameter, list[Parameter]] = field(default_factory=dict)

    @property
    def uncertainties(self) -> Values:
        """Each value's standard deviation."""
        return dict(zip(self.values, np.sqrt(np.diag(self.covariance)).tolist(), strict=True))

    def add(self, parameter: Parameter, value: float, deviation: float) -> None:
        """Add or replace a value that is independent of the rest. A deviation of NaN hides it."""
        if parameter not in self.values:
            self.covariance = np.pad(self.covariance, (0, 1))
        self.values[parameter] = value
        self.held.pop(parameter, None)
        index = list(self.values).index(parameter)
        self.covariance[index], self.covariance[:, index] = 0, 0
        self.covariance[index, index] = deviation**2


def cost(errors: Array) -> float:
    """Hits, slips and bad samples are outliers, so the loss is Huber's."""
    return float(huber(OUTLIER, errors).sum())


def jacobian(residuals: Residuals, values: Values, by: Sequence[Parameter]) -> Array:
    """A column for each, per typical change of it. Contacts have no exact derivative."""
    here, columns = residuals(values), []
    for each in by:
        step = NUDGE if values[each] + NUDGE * each.typical <= each.high else -NUDGE
        columns.append(
            (residuals(values | {each: values[each] + step * each.typical}) - here) / step
        )
    return np.nan_to_num(np.reshape(columns, (len(by), len(here))).T, posinf=0.0, neginf=0.0)


def solve(
    residuals: Residuals, start: Values, free: Sequence[Parameter], tolerance: float
) -> Values:
    """A weak pull towards the start keeps what the data hardly show from wandering off."""
    if not free:
        return start
    low, high, typical = np.array([(each.low, each.high, each.typical) for each in free]).T
    base = np.clip([start[each] for each in free], low, high)

    def values_at(x: Array) -> Values:
        # x starts at 1 because scipy sizes its first step by the starting point.
        found = np.clip(base + (x - 1) * typical, low, high).tolist()
        return start | dict(zip(free, found, strict=True))

    def errors_at(x: Array) -> Array:
        return np.append(residuals(values_at(x)), x - 1)

    def slopes_at(x: Array) -> Array:
        return np.vstack([jacobian(residuals, values_at(x), free), np.eye(len(free))])

    ones = np.ones(len(free))
    residuals.rescale(values_at(ones))
    if not np.isfinite(residuals(values_at(ones))).all():
        raise implausible(residuals.part.name, "Its simulation fails.")
    result = least_squares(
        errors_at,
        ones,
        slopes_at,
        bounds=((low - base) / typical + 1, (high - base) / typical + 1),
        method="dogbox",
        loss="soft_l1",
        f_scale=OUTLIER,
        ftol=tolerance,
        xtol=tolerance / 2,
        max_nfev=MOST_EVALUATIONS,
    )
    return values_at(result.x)


def block_covariance(columns: Array, errors: Array, times: Array) -> Array:
    """Unlike σ²(JᵀJ)⁻¹, this allows for errors that persist and that vary in size.

    Each variance is the larger of two. The jackknife's is how far the estimate would move if each
    block of time were left out. That misses an effect which shows in only one block, so the other
    comes from the errors just where the effect shows, times how long errors persist.
    """
    errors = errors - columns @ np.linalg.lstsq(columns, errors, rcond=None)[0]
    whole, moves = columns.T @ columns + 1e-9 * np.eye(columns.shape[1]), []
    blocks = (times // max(SHORTEST_BLOCK, times.max() / BLOCKS)).astype(int)
    for block in np.unique(blocks):
        own = columns[blocks == block]
        moves.append(
            np.linalg.pinv(whole - LEFT_OUT * own.T @ own) @ (errors[blocks == block] @ own)
        )
    by_blocks = np.transpose(moves) @ moves
    sums = np.bincount((times // SHORTEST_BLOCK).astype(int), errors)
    persistence = max(1.0, sums @ sums / (errors @ errors + 1e-30))
    pulls = columns @ np.linalg.pinv(whole) * np.hypot(errors, LEAST_ERROR)[:, None]
    by_samples = persistence * pulls.T @ pulls
    both = by_blocks + by_samples
    scale = np.sqrt(np.maximum(np.diag(by_blocks), np.diag(by_samples)) / (np.diag(both) + 1e-300))
    return np.asarray(both * np.outer(scale, scale))


@dataclass
class Linearised:
    """The residuals and their slopes at one point, with outliers weighted down."""

    columns: dict[Parameter, Array]
    errors: Array
    times: Array

    @classmethod
    def at(cls, residuals: Residuals, values: Values, by: Sequence[Parameter]) -> "Linearised":
        errors = residuals(values)
        weights = (1 + (errors / OUTLIER) ** 2) ** -0.25
        columns = jacobian(residuals, values, by).T * weights
        return cls(dict(zip(by, columns, strict=True)), errors * weights, residuals.times())

    def matrix(self, chosen: Sequence[Parameter]) -> Array:
        return np.column_stack(
            [np.empty((len(self.errors), 0)), *map(self.columns.__getitem__, chosen)]
        )

    def covariance(self, chosen: Sequence[Parameter]) -> Array:
        """The covariance of these parameters, each in units of its typical change."""
        return block_covariance(self.matrix(chosen), self.errors, self.times)

    def _are_sure(self, chosen: Sequence[Parameter], values: Values) -> bool:
        """However rough it leaves them, the last is needed if it is clearly not the model's."""
        steps = np.linalg.lstsq(self.matrix(chosen), -self.errors, rcond=None)[0]
        changes = abs(steps + [(values[each] - each.start) / each.typical for each in chosen])
        doubts = np.sqrt(np.diag(self.covariance(chosen)))
        is_clear = changes > CLEAR * doubts
        return bool(is_clear[-1] or (is_clear | (doubts < DOUBT)).all())

    def determined(self, candidates: Sequence[Parameter], values: Values) -> list[Parameter]:
        """Takes each in turn, if enough of its effect is its own and none becomes unsure."""
        taken: list[Parameter] = []
        for each in candidates:
            own = np.linalg.qr(self.matrix([*taken, each])).R[-1, -1]
            if abs(own) > OWN_SHARE * np.linalg.norm(self.columns[each]) + LEAST_ERROR / DOUBT:
                taken += [each] if self._are_sure([*taken, each], values) else []
        return taken

    def partners(self, held: Parameter, fitted: Sequence[Parameter]) -> list[Parameter]:
        """The fitted parameters that together can mimic a held one, if any can."""
        column, matrix = self.columns[held], self.matrix(fitted)
        if not fitted or (size := np.linalg.norm(column)) < 1:
            return []
        weights = np.linalg.lstsq(matrix, column, rcond=None)[0]
        shares = abs(weights) * np.linalg.norm(matrix, axis=0) / size
        if np.linalg.norm(column - matrix @ weights) > 0.5 * size:
            return []
        return [each for each, share in zip(fitted, shares, strict=True) if share > PARTNER_SHARE]


def _ordinary_causes(
    values: Values, first: Sequence[Parameter], unknown: Sequence[Parameter]
) -> tuple[list[Parameter], list[Parameter]]:
    """Of each pair with the same effect, this chooses one to leave alone.

    It gives those, and then the parameters that are left to fit.
    """
    by_name, ruled_out, free = {each.name: each for each in unknown}, [], list(first)
    for each in first:
        if each.otherwise and (other := by_name.get(each.otherwise.name)):
            if each.otherwise.low <= round(values[each] / each.start, 2) <= each.otherwise.high:
                ruled_out.append(each)
                free[free.index(each)] = other
            else:
                ruled_out.append(other)
    return ruled_out, free


def _best_try(residuals: Residuals, values: Values, each: Parameter) -> float:
    """The present value, unless another is clearly better."""
    costs = {value: cost(residuals(values | {each: value})) for value in each.tries}
    best = min(costs, key=costs.__getitem__)
    return best if costs[best] < 0.98 * cost(residuals(values)) else values[each]


def first_search(
    residuals: Residuals, candidates: Sequence[Parameter], guesses: Values, measured: Measured
) -> Values:
    """A rough fit of those that aren't late. It gives a value for every candidate."""
    values = {each: guesses.get(each, each.start) for each in candidates}
    values |= {each: value for each, (value, _) in measured.items()}
    first = [each for each in candidates if not each.late and each not in measured]
    return solve(residuals, values, first, 3e-2)


def estimate(
    residuals: Residuals,
    candidates: Sequence[Parameter],
    rough: Values,
    measured: Measured,
    progress: Callable[[float], object],
) -> Estimate:
    """`candidates` are in the order of preference, and `rough` is from `first_search`."""
    unknown = [each for each in candidates if each not in measured]
    if not unknown:
        return Estimate()
    residuals.rescale(rough)
    tried = rough.copy()
    for each in (each for each in unknown if each.tries):
        tried[each] = _best_try(residuals, tried, each)
    first = [each for each in unknown if not each.late or tried[each] != rough[each]]
    values = solve(residuals, tried, first, 1e-2)  # now that it knows what an outlier is
    progress(0.5)
    ruled_out, free = _ordinary_causes(values, first, unknown)
    ruled_out += [each for each in unknown if each.in_reserve and each not in free]
    values |= {each: each.start for each in ruled_out}
    values = values if free == first else solve(residuals, values, free, 3e-2)
    progress(0.65)
    residuals.rescale(values)
    allowed = [each for each in unknown if each not in ruled_out]
    free = Linearised.at(residuals, values, allowed).determined(allowed, values)
    # What describes only the log is better at its rough value than at none.
    held = {each: each.start for each in unknown if each.path and each not in free}
    values = solve(residuals, {p: v for p, v in values.items() if p not in held}, free, 2e-3)
    progress(0.9)
    final = Linearised.at(residuals, values | held, candidates)
    found = [*free, *measured]
    # An error in a measured value moves the fitted ones too, by the second block of this.
    moves = np.linalg.lstsq(final.matrix(free), final.matrix(list(measured)), rcond=None)[0]
    spread = np.block([[np.eye(len(free)), -moves], [0 * moves.T, np.eye(len(measured))]])
    own = np.diag(
        [0.0] * len(free) + [(d / each.typical) ** 2 for each, (_, d) in measured.items()]
    )
    if free:
        own[: len(free), : len(free)] = final.covariance(free)
    spread *= np.array([each.typical for each in found])[:, None]
    result = Estimate({each: values[each] for each in found}, spread @ own @ spread.T)
    for each in unknown:
        if each not in free and each.path:
            result.held[each] = final.partners(each, free)
        elif each not in free:
            result.add(each, values[each], math.nan)
    return result
