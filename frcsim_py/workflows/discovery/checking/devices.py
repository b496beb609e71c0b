"""Devices and cameras that only the code or only the model has, and misplaced cameras."""

import math
from collections.abc import Iterator

from frcsim_bridge.models.catalog import KINDS, kind_of, sibling
from frcsim_py.physics.algebra import compose, conjugate, norm, to_rotation_vector
from frcsim_py.robot.model import Model
from frcsim_py.workflows.discovery.checking.finding import PLACE, Finding
from frcsim_py.workflows.discovery.survey import Survey
from frcsim_py.world.geometry import from_euler

AIM = math.radians(1)  # by which a camera's direction may differ: 7 cm at 4 m


def check_devices(model_keys: dict[str, str], found: Survey) -> Iterator[Finding]:
    for name, key in model_keys.items():
        # A controller reads what is plugged into it, whether or not the code asks.
        hosts = [sibling(name, host) for host in KINDS[kind_of(name)].hosts]
        if not found.devices.keys() & {name, *hosts}:
            cause = f"The model has it at {key}, but the code never makes it."
            yield Finding("device.not-in-code", name, f"{cause} Correct the id in one of them.")
    for name, details in found.devices.items():
        if name not in model_keys:
            where = f" at {details['line']}" if details.get("line") else ""
            message = f"The code makes it{where}, but the model lacks it. Add it there."
            is_needed = name in found.devices_in_role("motor") or (
                found.layout is not None and name in found.layout.devices()
            )
            yield Finding("device.not-in-model", name, message, is_needed)


def check_cameras(model: Model, found: Survey) -> Iterator[Finding]:
    in_model = {(camera.name, str(camera.type)): camera for camera in model.camera}
    for seen in found.cameras:
        camera = in_model.get((seen.name, seen.type))
        if camera is None:
            message = f"The code reads this {seen.type} camera, but the model lacks it."
            yield Finding("camera.not-in-model", seen.name, f"{message} Add it there.", False)
        elif seen.mounting and camera.mount == "chassis":
            position, angles = seen.mounting
            apart = math.dist(position, camera.position or (0, 0, 0))
            turn = compose(conjugate(from_euler(*angles)), from_euler(*camera.rotation))
            angle = norm(to_rotation_vector(turn))
            if apart > PLACE or angle > AIM:
                cause = (
                    f"The code has it {apart:.3f} m and {math.degrees(angle):.1f}° from where "
                    f"the model does ({seen.source})."
                )
                cure = "Measure it, and mind that negative pitch looks up."
                is_sure = not seen.source.startswith("UNVERIFIED")
                yield Finding("camera.misplaced", seen.name, f"{cause} {cure}", is_sure)
