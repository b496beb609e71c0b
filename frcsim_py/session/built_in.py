"""The model and the program of each kind of built-in robot."""

import functools
from typing import TYPE_CHECKING

import tomlkit

from frcsim_py.field.game import Game
from frcsim_py.links.link import Link
from frcsim_py.robot.model import Model, load_model
from frcsim_py.robot.robot import Robot
from frcsim_py.session import bots
from frcsim_py.session.entrants import Entrant
from frcsim_py.session.scorer.skills import SKILLS

if TYPE_CHECKING:
    from frcsim_py.session.scorer.tool import Job

NOTHING_TO_DO = (
    "[scorer.no-job] The scorer stays parked, because this field has no piece that it can get "
    "into a goal. Give the field some pieces and goals, and each goal's `approach` if it has one."
)


class BuiltIns:
    """Builds one match's built-in robots. Most need SciPy, so they are imported when used."""

    def __init__(self, game: Game) -> None:
        self.game = game

    @functools.cached_property
    def _job(self) -> "Job | None":
        from frcsim_py.session.scorer.design import choose_job

        if (job := choose_job(self.game)) is None:
            self.game.field.world.warnings.append(NOTHING_TO_DO)
        return job

    def model(self, entrant: Entrant) -> tuple[Model, str | None]:
        """A scorer's depends on the field, so it comes with its text, for recordings to keep."""
        if entrant.model is not None:
            return load_model(entrant.model), None
        if entrant.program != "scorer" or self._job is None:
            return bots.model(), None
        from frcsim_py.session.scorer.design import model_table

        table = model_table(self._job, SKILLS[entrant.skill])
        return Model.model_validate(table), tomlkit.dumps(table)

    def link(self, entrant: Entrant, robot: Robot) -> Link:
        game = self.game
        if entrant.program == "scorer" and (entrant.model or self._job):
            for human in game.humans:
                human.throws_all |= human.alliance == entrant.alliance
            if entrant.model is None and self._job:
                from frcsim_py.session.scorer.link import ScorerLink

                return ScorerLink(self._job, robot, SKILLS[entrant.skill])
        if entrant.program == "defender":
            from frcsim_py.session.defender import Defender

            return bots.BotLink(Defender(game, robot))
        if entrant.program == "path":
            return bots.BotLink(bots.Patrol([game.field.origin.xy(at) for at in entrant.points]))
        return bots.BotLink(bots.parked)
