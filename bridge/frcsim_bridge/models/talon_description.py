"""What `frcsim init` and `frcsim check` need to know of how the code has set a Talon up."""

from typing import Any

from frcsim_bridge.models.ctre import CtreDevice
from frcsim_bridge.models.ctre_sensors import Cancoder
from frcsim_bridge.models.talon_feedback import group_of, source_of
from frcsim_bridge.models.talon_settings import AMPS, KINDS, NEUTRAL
from frcsim_bridge.wire import Control

ARRANGEMENTS = {  # a Talon FXS's, as the model file's motors
    "MINION_JST": "minion",
    "NEO_JST": "NEO",
    "NEO550_JST": "NEO550",
    "VORTEX_JST": "neoVortex",
    "BRUSHED_DC": "CIM",
}


def describe(talon: CtreDevice, request: Any) -> dict[str, Any]:
    config, models, described = talon.config, talon.registry.models, dict[str, Any]()
    if "commutation" in talon.applied:
        described["motor"] = ARRANGEMENTS.get(config.commutation.motor_arrangement.name)
    if hasattr(request, "motor_alignment"):
        kinds = (talon.address.kind, "talonfx", "talonfxs")
        leaders = [talon.peer(kind, request.leader_id) for kind in kinds]
        leader = next((name for name in leaders if name in models), leaders[0])
        return described | {"leader": leader, "opposed": request.motor_alignment.name == "OPPOSED"}
    kind = KINDS.get(type(request).__name__, NEUTRAL)
    is_plain_loop = kind.control in (Control.POSITION, Control.VELOCITY) and kind.output is not AMPS
    if (
        is_plain_loop
        and talon.address.kind == "talonfx"
        and f"slot{request.slot}" not in talon.applied
    ):
        # The slot, what its loop controls, and the volts in one unit of its output.
        described["no_gains"] = (request.slot, kind.setpoint, 12.0 / kind.output.ramp_size)
    feedback = group_of(config)
    if "CANCODER" in source_of(feedback):
        sensor = talon.peer("cancoder", feedback.feedback_remote_sensor_id)
        encoder = models.get(sensor)
        turns_back = isinstance(encoder, Cancoder) and encoder.counted.sign < 0
        clockwise = config.motor_output.inverted.name == "CLOCKWISE_POSITIVE"
        described |= {"sensor": sensor, "sensor_opposed": clockwise != turns_back}
        if abs(feedback.rotor_to_sensor_ratio) != 1:
            described["rotor_to_sensor"] = abs(feedback.rotor_to_sensor_ratio)
    return described
