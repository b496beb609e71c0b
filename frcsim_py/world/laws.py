"""Every law that the step follows, with its version, settings and limits.

A law's version rises when it would give another result, and a saved world names the versions
that it ran under.
"""

from dataclasses import dataclass, field
from typing import Any

from frcsim_py.physics import connections, contacts, sensor
from frcsim_py.physics.balls.touches import SQUEEZE_DEPTH
from frcsim_py.physics.collision.hollow import STAVES
from frcsim_py.physics.collision.support import MOST_VERTICES
from frcsim_py.physics.integration import ROTATION_LIMIT
from frcsim_py.physics.pieces import sleep

BODY_LAWS = ("midpoint", "explicit")  # in the order of `Body.law`
MOST_BODIES = 3000
MOST_LINKS = 100
MOST_BALLS = 20_000
MOST_PARTS = 10_000  # of every kind: bodies, shapes, joints, motors
LONGEST_FILTER = 1.0  # s that an encoder remembers


@dataclass(frozen=True)
class Law:
    name: str
    version: int
    summary: str
    settings: dict[str, Any]
    limits: dict[str, Any] = field(default_factory=dict)


_BODY_SETTINGS = {
    "mass": "kg, above 0",
    "inertia": "kg·m², principal moments above 0",
    "confinement": "none, centre or hull",
    "rate": "Hz, a whole number of the world's steps",
}
_BODY_LIMITS = {"rotation_per_step": ROTATION_LIMIT, "bodies": MOST_BODIES}

LAWS = (
    Law(
        "arithmetic",
        1,
        "Sines, exponentials and matrix products are frcsim's own, and use only operations whose "
        "every bit IEEE 754 fixes. So results are the same on every platform.",
        {},
    ),
    Law(
        "midpoint",
        1,
        "A rigid body whose gyroscopic term is linearly implicit at the midpoint. The default. "
        "It holds while |ω|·h is within rotation_per_step; equal moments have no such limit.",
        _BODY_SETTINGS,
        _BODY_LIMITS,
    ),
    Law(
        "explicit",
        1,
        "A rigid body whose gyroscopic term is explicit. It gains energy in any tumble.",
        _BODY_SETTINGS,
        _BODY_LIMITS,
    ),
    Law(
        "kinematic-motor",
        1,
        "An ideal rotor at a prescribed speed or angle. It takes no load and gives no reaction.",
        {"speed": "rad/s", "angle": "rad", "rate": _BODY_SETTINGS["rate"]},
    ),
    Law(
        "tree",
        1,
        "A body and its links in reduced coordinates, with forces taken at half the step.",
        {"friction": "N·m or N", "damping": "per rad/s or m/s", "stiffness": "per rad or m"},
        {"rotation_per_step": ROTATION_LIMIT, "links": MOST_LINKS},
    ),
    Law(
        "dc-motor",
        1,
        "A DC motor with no inductance, integrated exponentially, on a resistive battery.",
        {"gearing": "ratio", "rotor_inertia": "kg·m²", "efficiency": "0 to 1", "brakes": "flag"},
    ),
    Law(
        "onboard-controller",
        1,
        "A motor controller's own loop, ticked against a forecast of its rotor within each step.",
        {"tick": sensor.TICK},
    ),
    Law(
        "sensor",
        1,
        "Angles in whole counts, speeds from a moving average of those counts, and reports that "
        "leave once a period and arrive after a delay.",
        {"tick": sensor.TICK, "period": "s", "window": "s", "depth": "count", "delay": "s"},
        {"filter_memory": LONGEST_FILTER},
    ),
    Law(
        "wheel",
        1,
        "A disc with a spring and damper under it, a friction cone, and creep below the cone.",
        {
            "stiffness": "N/m",
            "damping": "N·s/m",
            "friction": "μ",
            "slip_stiffness": "per unit load",
        },
    ),
    Law(
        "contact",
        1,
        "Speculative contacts with Coulomb friction, rolling resistance and Newton's restitution.",
        {
            "allowed_overlap": contacts.ALLOWED_OVERLAP,
            "recovery_fraction": contacts.RECOVERY_FRACTION,
            "recovery_speed": contacts.RECOVERY_SPEED,
            "bounce_threshold": contacts.BOUNCE_THRESHOLD,
        },
        {"hull_vertices": MOST_VERTICES},
    ),
    Law(
        "ball",
        1,
        "Equal spheres with the contact law's friction and bounce, air drag and spin lift.",
        {"drag": "coefficient", "lift": "coefficient per unit of spin ratio"},
        {"balls": MOST_BALLS},
    ),
    Law(
        "squeeze",
        1,
        "Balls between two moving bodies get the extra sweeps that balls against a wall get.",
        {"depth": SQUEEZE_DEPTH},
    ),
    Law(
        "piece",
        1,
        "Loose bodies with the contact law's friction and bounce, which sleep when they are still. "
        "To what is in its hole, a tube, ring or cone is a circle of staves.",
        {"still": sleep.STILL, "time_to_sleep": sleep.TIME_TO_SLEEP, "staves": STAVES},
    ),
    Law(
        "launcher",
        1,
        "A piece rolls out between two surfaces, as often as the feeder and the rate allow.",
        {"feed_travel": "m", "rate": "pieces/s", "efficiency": "0 to 1"},
    ),
    Law(
        "joint",
        1,
        "Ball, hinge, slider and fixed joints between bodies: impulses, then drift corrections.",
        {"drift_gain": connections.DRIFT_GAIN, "drift_passes": connections.DRIFT_PASSES},
    ),
)
