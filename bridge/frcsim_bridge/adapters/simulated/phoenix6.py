"""Phoenix 6 in lockstep: frcsim's models on simulated time, with the team's simulation muted."""

from collections.abc import Callable
from typing import Any

import phoenix6

from frcsim_bridge import patching, team_simulation
from frcsim_bridge.adapters import phoenix6 as models
from frcsim_bridge.adapters.base import registry
from frcsim_bridge.adapters.phoenix6 import devices, native
from frcsim_bridge.adapters.phoenix6.classes import CLASS_NAMES, kind_of_object
from frcsim_bridge.adapters.simulated.hardware import Hardware
from frcsim_bridge.clock import followers, notifier
from frcsim_bridge.clock.scheduler import scheduler
from frcsim_bridge.models.catalog import sibling

# All that the Notifier in Tuner's generated drivetrain uses. It would cost a frame every 4 ms.
TUNERS_SIMULATION = {
    *("utils", "get_current_time_seconds", "_last_sim_time", "update_sim_state"),
    *("RobotController", "getBatteryVoltage", "get_battery_voltage"),
}


class SimulatedClock(native.Clock):
    is_simulation = True

    def now(self) -> float:
        return scheduler.now / 1e6

    def sleep(self, seconds: float) -> None:
        if (task := scheduler.current()) is None:
            super().sleep(seconds)
        else:
            scheduler.wait(task, scheduler.after(seconds))

    def note_read(self) -> None:
        scheduler.count_read(whoever_asks=True)

    def repeat(self, update: Callable[[float, float], float], period: float) -> None:
        followers.start("Phoenix odometry", update, period)


def name_of(device: Any) -> str:
    """The model file's name for one of CTRE's objects."""
    bus = devices.bus_name(getattr(device.network, "name", device.network))  # text in 2025
    return registry.name_for(kind_of_object(device), device.device_id, bus)


def _describe_module(module: Any, constants: Any, model: Any) -> Any:
    source, encoder = constants.feedback_source.name, name_of(module.encoder)
    if pulse_width := source == "TALON_FXS_PULSE_WIDTH":
        encoder = sibling(model.steer.name, "talonfxs_pulse_width")
    elif "CANDI" in source:
        encoder = sibling(encoder, f"candi_pwm{source[-1]}")
    return model.describe(encoder, pulse_width)


def _watch_swerve(swerve: Any, swerve_constants: dict[str, Any]) -> None:
    from frcsim_bridge.adapters.phoenix6.swerve import drivetrain_of

    def made(drivetrain: Any, *arguments: Any, **keywords: Any) -> None:
        given = next(item for item in (*arguments, *keywords.values()) if isinstance(item, list))
        models = drivetrain_of(drivetrain._drivetrain_id).modules
        modules = map(_describe_module, drivetrain.modules, given, models)
        swerve_constants.update(modules=list(modules), gyro=name_of(drivetrain.pigeon2))

    def update_sim_state(original: Callable[..., None], *arguments: Any, **keywords: Any) -> None:
        """Its writes would all be dropped; this also saves working them out."""
        parts = [
            module[part]
            for module in swerve_constants["modules"]
            for part in ("drive", "steer", "encoder")
        ]
        # Each device is asked about, so that each is noted as silenced.
        silenced = [team_simulation.silences(name) for name in (*parts, swerve_constants["gyro"])]
        if not all(silenced):
            original(*arguments, **keywords)
        else:
            notifier.stop_caller_if_it_only_uses(TUNERS_SIMULATION)

    patching.after(swerve.SwerveDrivetrain, "__init__", made)
    patching.instead(swerve.SwerveDrivetrain, "update_sim_state", update_sim_state)


def _mute_simulation(state_class: type) -> None:
    def made(state: Any, device: Any, *_: Any, **__: Any) -> None:
        state.frcsim_name = name_of(device)

    patching.after(state_class, "__init__", made)
    team_simulation.mute(state_class, lambda state: state.frcsim_name, phoenix6.StatusCode.OK)


def install(hardware: Hardware) -> None:
    native.clock = SimulatedClock()
    models.install()
    for name in CLASS_NAMES.values():
        _mute_simulation(getattr(phoenix6.sim, f"{name}SimState"))
    patching.after_import(
        "phoenix6.swerve", lambda swerve: _watch_swerve(swerve, hardware.swerve_constants)
    )
