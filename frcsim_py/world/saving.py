"""A world as JSON: the calls that built it, then every value that may have changed since."""

import hashlib
import json
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from frcsim_py import files
from frcsim_py.errors import InputError
from frcsim_py.physics import arrange
from frcsim_py.physics.controller import Controller
from frcsim_py.physics.scene import MOST_CONTACTS
from frcsim_py.world import confinement, machines, sensors, shapes
from frcsim_py.world.laws import LAWS
from frcsim_py.world.store import Store

FORMAT = "frcsim-world"
VERSION = 1
SAVED_WORLD = files.OutputKind("world", rb'\s*\{\s*"format":\s*"%b"' % FORMAT.encode())
MOST_BYTES = 50_000_000
MOTION = {
    "bodies": "position orientation velocity angular_velocity",
    "joints": "position speed",
    "batteries": "voltage",
    "balls": "position velocity spin parked",
}
# Besides the motion: inputs, settable parameters, and what one step hands to the next.
REMAINDER = {
    "bodies": "turned mass inertia center force torque background_force background_torque "
    "peak_turn parked phase",
    "controllers": " ".join(Controller.fields),
    "encoders": "ratio coupled_ratio offset count period window depth origin true_angle total "
    "speed_error smoothing",
    "counts": "value",
    "gyros": "drift heading yaw drifted velocity",
    "noises": "deviation state",
    "joints": "drive target effort preload stiffness rest damping friction armature impulse phase",
    "batteries": "open_voltage resistance current lowest_voltage brownouts browned_out",
    "motors": "duty brakes ratio resistance torque_constant speed_constant rotor_inertia "
    "efficiency voltage current",
    "connections": "anchor_a anchor_b frame_a frame_b linear_impulse angular_impulse",
    "balls": "floor_impulse load still_steps",
    "old_touches": "ball other impulse grip",
    "freedoms": "change carry",
    "memories": "shape_a shape_b point impulse rolling_impulse",
}
# What the law "piece" added. A file from before it has none of these.
PIECE_STATE = {
    "bodies": "carried",
    "balls": "passes passes_until carried",
    "pieces": "turn_mobility still_time last_position was_in_play passes passes_until",
    "carried": "item carrier offset orientation",
}
STATE = {table: f"{MOTION.get(table, '')} {rest}".split() for table, rest in REMAINDER.items()}
WHOLE_STATE = STATE | {
    table: STATE.get(table, []) + names.split() for table, names in PIECE_STATE.items()
}
CLASSES = {
    kind.__name__: kind
    for kind in (
        *shapes.Geometry.__args__,
        confinement.CenterConfinement,
        confinement.HullConfinement,
        machines.Winding,
    )
}


def state_hash(store: Store) -> str:
    digest = hashlib.sha256(str(store.scene.steps_taken).encode())
    for table, names in MOTION.items():
        for name in names.split():
            digest.update(getattr(store.scene, table).column(name).tobytes())
    return digest.hexdigest()[:32]


def _listed(column: NDArray[Any]) -> Any:
    """JSON has no infinity, so it is written as the string "inf"."""
    return np.where(np.isfinite(column), column.astype(object), column.astype(str)).tolist()


def write(store: Store, path: Path) -> None:
    scene = store.scene
    document = {
        "format": FORMAT,
        "version": VERSION,
        "laws": {
            law.name: law.version
            for law in LAWS
            if law.name != "squeeze" or scene.resolves_squeezes
        },
        "world": {"step": scene.step, "gravity": scene.gravity, "iterations": scene.iterations},
        "steps_taken": scene.steps_taken,
        "parts": store.calls,
        "state": {
            table: {name: _listed(getattr(scene, table).column(name)) for name in names}
            for table, names in WHOLE_STATE.items()
        },
    }
    text = json.dumps(document, indent=1) + "\n"
    if len(text) > MOST_BYTES:
        cause = f"It would be over the {MOST_BYTES / 1e6:g} MB that can be loaded."
        raise InputError("file.too-large", str(path), cause, "Save a smaller world.")
    SAVED_WORLD.write(path, text.encode())


def read(path: Path) -> dict[str, Any]:
    """The document, once its format and laws are known to be ours."""
    document = files.parse_json(files.read_text(path, MOST_BYTES))
    if document["format"] != FORMAT:
        raise ValueError(f"its format is not {FORMAT}")
    cure = "Load it with the release of frcsim that saved it."
    if document["version"] != VERSION:
        cause = f"It has format version {document['version']}, and this release reads {VERSION}."
        raise InputError("load.version", str(path), cause, cure)
    known = {law.name: law.version for law in LAWS}
    for name, version in document["laws"].items():
        if known.get(name) != version:
            cause = f"It ran under version {version} of the law {name!r}, which this release lacks."
            raise InputError("load.version", str(path), cause, cure)
    return dict(document)


def _argument(store: Store, value: Any) -> Any:
    if not isinstance(value, dict):
        return value
    if "part" in value:
        return store.parts[value["part"]]
    return CLASSES[value["class"]](**{key: value[key] for key in value if key != "class"})


def _add_encoders(world: sensors.SensorBuilder, state: dict[str, Any]) -> None:
    """In a file without the sensor law, each controller has an exact encoder of its own."""
    store, saved = world.store, state["controllers"]
    names = ("sensor_joint", "sensor_ratio", "coupled_joint", "coupled_ratio")
    for row, *source in zip(store.scene.controllers, *map(saved.get, names), strict=True):
        joint, ratio, coupled, coupling = source
        link, coupled_link = store.link_of(joint), store.link_of(coupled)
        encoder = world.add_encoder(link, ratio, 0.0, coupled_link, coupling)
        row.encoder = encoder.indices["encoders"]
    for table in ("controllers", "encoders", "counts", "gyros", "noises"):
        built = {name: getattr(store.scene, table).column(name).copy() for name in STATE[table]}
        state[table] = built | state.get(table, {})


def rebuild(world: sensors.SensorBuilder, document: dict[str, Any]) -> None:
    """Going through the `add_…` methods checks a file as strictly as a program is checked."""
    store, scene = world.store, world.store.scene
    for call in document["parts"]:
        arguments = {key: _argument(store, value) for key, value in call.items() if key != "add"}
        getattr(world, f"add_{call['add']}")(**arguments)
    store.arrange()
    scene.resolves_squeezes = "squeeze" in document["laws"]
    if "sensor" not in document["laws"]:
        _add_encoders(world, document["state"])
    store.unstarted.clear()  # the state says where they started
    scene.steps_taken = max(0, int(document["steps_taken"]))
    remembered = len(document["state"]["memories"]["shape_a"])
    touching = len(document["state"]["old_touches"]["ball"])
    if max(remembered, touching) > 2 * MOST_CONTACTS:  # a table's room doubles
        raise ValueError("it has more contacts than a world can")
    arrange.make_room(scene, remembered, touching)
    scene.memories.length, scene.old_touches.length = remembered, touching
    has_pieces = "piece" in document["laws"]
    for _ in document["state"]["carried"]["item"] if has_pieces else ():
        scene.carried.append()
    for table, names in (WHOLE_STATE if has_pieces else STATE).items():
        for name in names:
            column = getattr(scene, table).column(name)
            column[...] = np.array(document["state"][table][name], column.dtype).reshape(
                column.shape
            )
    if not all(0 <= memory.shape_b < scene.shapes.length for memory in scene.memories):
        raise ValueError("a contact names a shape that isn't there")
    for row in scene.controllers:
        if not 0 <= row.encoder < scene.encoders.length:
            raise ValueError("a controller names an encoder that isn't there")
        joints = (row.forward_switch[0], row.reverse_switch[0])
        motors_exist = row.motor >= 0 and max(row.motor, row.leader) < scene.motors.length
        if not (motors_exist and all(0 <= joint < scene.joints.length for joint in joints)):
            raise ValueError("a controller names a motor or joint that isn't there")
    if not all(0 <= touch.ball < scene.balls.length for touch in scene.old_touches):
        raise ValueError("a contact names a ball that isn't there")
    for each in scene.carried:
        is_item = -scene.balls.length <= each.item < scene.bodies.length
        if not (is_item and 0 <= each.carrier < scene.bodies.length):
            raise ValueError("a carried piece names a body that isn't there")
    for tree in range(scene.trees.length):
        arrange.update_masses(scene, tree)
