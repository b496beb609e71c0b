"""Bonuses: points and ranking points for reaching set numbers of the things that score."""

from collections.abc import Mapping, Sequence
from typing import Literal, NamedTuple, Self

from pydantic import Field, model_validator

from frcsim_py.notation.section import Problem, Section


class Achievement(NamedTuple):
    """A piece in a goal, a robot at a level or parked, or a bonus."""

    name: str | None
    mode: str | None  # "auto" or "teleop"
    points: int


class Need(Section):
    """One condition of a bonus. With no number, one of anything in `of` meets it."""

    of: list[str] = Field(min_length=1, max_length=50)
    """The names of the goals, levels, parkings or earlier bonuses that count towards it."""
    count: int = Field(default=1, ge=0)
    """The fewest pieces or robots that meet the condition."""
    points: int = 0
    """The fewest points, from the things in `of`, that meet the condition."""
    separately: int | None = Field(default=None, ge=1)
    """How many of the names in `of` must each reach `count` and `points`. Default: they are added
    up."""
    mode: Literal["any", "auto", "teleop"] = "any"
    """The part of the match in which the points must have been scored."""
    every_robot: bool = False
    """Whether `count` is multiplied by the number of robots that the alliance has on the field."""
    both_alliances: bool = False
    """Whether the other alliance must meet the condition too."""

    @model_validator(mode="after")
    def _check_groups(self) -> Self:
        if (self.separately or 0) > len(self.of):
            cause = f"`of` has only {len(self.of)}."
            raise Problem("value.out-of-range", cause, "Lower it.", "separately")
        return self

    def is_met(self, achievements: Sequence[Achievement], robots: int) -> bool:
        least = self.count * max(robots, 1) if self.every_robot else self.count
        timely = [each for each in achievements if self.mode in ("any", each.mode)]
        met = 0
        for names in [[name] for name in self.of] if self.separately else [self.of]:
            points = [each.points for each in timely if each.name in names]
            met += len(points) >= least and sum(points) >= self.points
        return met >= (self.separately or 1)


class Bonus(Section):
    """A reward that is earned while all its needs are met. Of several with one name, the first that
    is met counts."""

    name: str
    """The bonus's name, as the summary shows it."""
    needs: list[Need] = Field(min_length=1, max_length=10)
    """The conditions that must all be met, such as [{ of = ["L4"], count = 5 }]."""
    points: int = 0
    """The points that the bonus adds to the score."""
    ranking_points: int = 0
    """The ranking points that the bonus adds to those for a win or a tie."""


def earned(
    bonuses: Sequence[Bonus],
    achievements: Mapping[str, Sequence[Achievement]],
    robots: Mapping[str, int],
) -> dict[str, list[Bonus]]:
    """The bonuses that each alliance has won. Both mappings are by alliance."""
    so_far = {alliance: list(own) for alliance, own in achievements.items()}
    won: dict[str, dict[str, Bonus]] = {alliance: {} for alliance in so_far}
    for bonus in bonuses:
        winners = [
            alliance
            for alliance in so_far
            if bonus.name not in won[alliance]
            and all(
                need.is_met(so_far[each], robots[each])
                for need in bonus.needs
                for each in (so_far if need.both_alliances else [alliance])
            )
        ]
        for alliance in winners:
            won[alliance][bonus.name] = bonus
            so_far[alliance].append(Achievement(bonus.name, None, bonus.points))
    return {alliance: list(own.values()) for alliance, own in won.items()}
