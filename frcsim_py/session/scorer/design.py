"""Building a scorer to suit a field: the job that promises most, and a model that can do it."""

from typing import Any

from frcsim_py.field.game import Game
from frcsim_py.robot.generic import generic_table
from frcsim_py.session.routes import Routes
from frcsim_py.session.scorer.launching import Launching
from frcsim_py.session.scorer.placing import Placing
from frcsim_py.session.scorer.skills import Skill
from frcsim_py.session.scorer.tool import FIRST_DEVICE, HEIGHT, WIDTH, Job

MASS = 58  # kg


def choose_job(game: Game) -> Job | None:
    """The job that is worth most points, or None if the field has nothing that it can score."""
    if not game.goals:
        return None
    routes = Routes(game.field, WIDTH / 2, HEIGHT + 0.03)
    jobs: list[Job] = [Launching(game, routes, kind) for kind in dict.fromkeys(game.pieces.names)]
    jobs.append(Placing(game, routes))
    return max((job for job in jobs if job.worth() > 0), key=lambda job: job.worth(), default=None)


def model_table(job: Job, skill: Skill) -> dict[str, Any]:
    """The scorer's model, as a frcsim.toml would give it. Every motor is a NEO on a SPARK MAX."""
    chassis = {"mass": MASS, "size": [WIDTH, WIDTH, HEIGHT]}
    table = generic_table(chassis, {}, "sparkmax", motor="NEO", steer_motor="NEO", gearing=6.12)
    table |= {"sensors": {"ideal": True}} | job.tables(skill)
    for number, mechanism in enumerate(table["mechanism"], FIRST_DEVICE):
        mechanism |= {"motor": "NEO", "motors": f"sparkmax:{number}"}
    return table
