"""The tables under [code] that give devices' settings which frcsim can't learn from the program."""

from collections.abc import Sequence
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field

from frcsim_bridge.models.catalog import ENDS
from frcsim_bridge.models.spark import FEEDBACK
from frcsim_bridge.models.spark_parameters import SLOTS
from frcsim_py.notation import units
from frcsim_py.notation.section import Section, pick
from frcsim_py.notation.usual import ANY_VALUE, PERCENT, Usual
from frcsim_py.robot.devices import EncoderDevice, MotorDevice

USUAL_CURRENT_LIMIT = 80.0  # A, as a SPARK comes
# The keys of [[code.spark]] that each set one of REV's parameters to their own value.
PARAMETERS = {
    "inverted": "Inverted",
    "follows_inverted": "FollowerModeInverted",
    "current_limit": "SmartCurrentLimit",
    "voltage_compensation": "VoltageCompensation",
    "open_loop_ramp": "OpenLoopRampRate",
    "closed_loop_ramp": "ClosedLoopRampRate",
    "forward_soft_limit": "softLimit.ForwardSoftLimit",
    "reverse_soft_limit": "softLimit.ReverseSoftLimit",
    "zero_centered": "absoluteEncoder.ZeroCentered",
    "uvw_measurement_period": "encoder.UvwMeasurementPeriod",
    "uvw_average_depth": "encoder.UvwAverageDepth",
    "quadrature_measurement_period": "encoder.QuadratureMeasurementPeriod",
    "quadrature_average_depth": "encoder.QuadratureAverageDepth",
    "absolute_average_depth": "absoluteEncoder.AverageDepth",
    "primary_encoder_period": "signals.PrimaryEncoderPositionPeriodMs",
    "absolute_encoder_period": "signals.AbsoluteEncoderPositionPeriodMs",
    "p": "closedLoop.P",
    "i": "closedLoop.I",
    "d": "closedLoop.D",
    "i_zone": "closedLoop.IZone",
    "i_max_accum": "closedLoop.MaxIAccumulation",
    "allowed_error": "closedLoop.AllowedClosedLoopError",
    **{f"k{name.lower()}": f"feedForward.k{name}" for name in ("S", "V", "A", "G", "Cos")},
    "kcos_ratio": "feedForward.kCosRatio",
    "cruise_velocity": "maxMotion.CruiseVelocity",
    "max_acceleration": "maxMotion.MaxAcceleration",
    "allowed_profile_error": "maxMotion.AllowedProfileError",
}
Setting = Annotated[units.Number, ANY_VALUE]
Gain = Annotated[units.Coefficient, ANY_VALUE]
Ramp = Annotated[units.Seconds, Usual(0, 30, "s")]
Output = Annotated[units.Number, Usual(0, 1, slips=(PERCENT,))]


class Spark(Section):
    """What the code configures on some SPARKs. Only halsim_ws needs it. Later tables add to it."""

    devices: list[MotorDevice] = Field(min_length=1, max_length=63)
    """The SPARKs that this table is for, such as ["sparkmax:1", "sparkmax:3"]."""
    inverted: bool = False
    """What the code gives to `inverted()`."""
    follows: MotorDevice | None = None
    """The leader that the code gives to `follow()`."""
    follows_inverted: bool = False
    """The second argument that the code gives to `follow()`."""
    idle_mode: Annotated[
        Literal["brake", "coast"] | None,
        BeforeValidator(lambda word: pick(word, ("brake", "coast"))),
    ] = None
    """What the code gives to `idleMode()`. Default: the gearbox's `neutral`."""
    current_limit: Annotated[
        float, units.measured_in("A", "40 A"), units.POSITIVE, Usual(1, 250, "A")
    ] = USUAL_CURRENT_LIMIT
    """What the code gives to `smartCurrentLimit()`."""
    voltage_compensation: Annotated[units.Voltage, Usual(3, 15, "V")] = 0.0
    """What the code gives to `voltageCompensation()`. With 0 it is off."""
    open_loop_ramp: Ramp = 0.0
    """What the code gives to `openLoopRampRate()`."""
    closed_loop_ramp: Ramp = 0.0
    """What the code gives to `closedLoopRampRate()`."""
    forward_soft_limit: Setting | None = None
    """What the code gives to `forwardSoftLimit()`, if it enables that limit."""
    reverse_soft_limit: Setting | None = None
    """What the code gives to `reverseSoftLimit()`, if it enables that limit."""
    limit_switches: Literal["normally_open", "normally_closed"] = "normally_open"
    """The type that the code gives to the SPARK's limit switches."""
    limit_switches_stop: bool = True
    """Whether a pressed limit switch stops the motor."""
    feedback_sensor: Literal["primary", "absolute", "alternate", "analog"] = "primary"
    """What the code gives to `feedbackSensor()`. A Flex's external encoder is "alternate"."""
    zero_centered: bool = False
    """What the code gives to the absolute encoder's `zeroCentered()`."""
    position_wrapping: Annotated[tuple[Setting, Setting], units.ORDERED] | None = None
    """What the code gives to `positionWrappingInputRange()`, if it enables wrapping."""
    uvw_measurement_period: int = Field(default=32, ge=8, le=64)
    """What the code gives to `uvwMeasurementPeriod()`, in ms. It applies to a SPARK MAX with a
    brushless motor."""
    uvw_average_depth: int = Field(default=8, ge=1, le=8)
    """What the code gives to `uvwAverageDepth()`."""
    quadrature_measurement_period: int = Field(default=100, ge=1, le=100)
    """What the code gives to `quadratureMeasurementPeriod()`, in ms. It applies to a SPARK Flex, or
    with a brushed motor."""
    quadrature_average_depth: int = Field(default=64, ge=1, le=64)
    """What the code gives to `quadratureAverageDepth()`."""
    absolute_average_depth: int = Field(default=128, ge=1, le=128)
    """What the code gives to the absolute encoder's `averageDepth()`."""
    primary_encoder_period: int = Field(default=20, ge=1, le=32767)
    """The shorter of `primaryEncoderPositionPeriodMs()` and the same period for the velocity."""
    absolute_encoder_period: int = Field(default=20, ge=1, le=32767)
    """The shorter of `absoluteEncoderPositionPeriodMs()` and the same period for the velocity."""
    slot: int = Field(default=0, ge=0, lt=SLOTS)
    """The slot that this table's remaining keys are for. They are in REVLib's units."""
    p: Gain = 0.0
    """The proportional gain that the code gives to `p()`."""
    i: Gain = 0.0
    """The integral gain that the code gives to `i()`."""
    d: Gain = 0.0
    """The derivative gain that the code gives to `d()`."""
    i_zone: Gain = 0.0
    """What the code gives to `iZone()`. With 0 it is off."""
    i_max_accum: Gain = 0.0
    """What the code gives to `iMaxAccum()`. With 0 it is off."""
    allowed_error: Gain = 0.0
    """What the code gives to `allowedClosedLoopError()`."""
    output_range: Annotated[tuple[Output, Output], units.ORDERED] = (-1.0, 1.0)
    """What the code gives to `outputRange()`."""
    ks: Setting = 0.0
    """What the code gives to the feedforward's `kS()`."""
    kv: Setting = 0.0
    """What the code gives to the feedforward's `kV()`, or to `velocityFF()`."""
    ka: Setting = 0.0
    """What the code gives to the feedforward's `kA()`."""
    kg: Setting = 0.0
    """What the code gives to the feedforward's `kG()`."""
    kcos: Setting = 0.0
    """What the code gives to the feedforward's `kCos()`."""
    kcos_ratio: Setting = 1.0
    """What the code gives to the feedforward's `kCosRatio()`."""
    cruise_velocity: Gain = 0.0
    """What the code gives to MAXMotion's `cruiseVelocity()`."""
    max_acceleration: Gain = 0.0
    """What the code gives to MAXMotion's `maxAcceleration()`."""
    allowed_profile_error: Gain = 0.0
    """What the code gives to MAXMotion's `allowedProfileError()`. With 0 it is off."""

    def parameters(self) -> dict[str, float]:
        """REV's, as the code's calls that this table repeats would set them."""
        given = {key for key in self.model_fields_set if getattr(self, key) is not None}
        values = {name: getattr(self, key) for key, name in PARAMETERS.items() if key in given}
        port = self.feedback_sensor.replace("primary", "encoder")
        low, high = self.position_wrapping or (0.0, 0.0)
        implied: dict[str, dict[str, Any]] = {
            "follows": {"FollowerModeLeaderId": self.follows and self.follows.number},
            "idle_mode": {"IdleMode": self.idle_mode == "brake"},
            "current_limit": {"SmartCurrentFreeLimit": 0, "SmartCurrentRPMLimit": 20_000},
            "voltage_compensation": {"VoltageCompensationEnabled": True},
            **{
                f"{end}_soft_limit": {f"softLimit.{end.title()}SoftLimitEnabled": 1} for end in ENDS
            },
            "limit_switches": {
                f"limitSwitch.{end.title()}SwitchType": self.limit_switches == "normally_closed"
                for end in ENDS
            },
            "limit_switches_stop": {
                f"limitSwitch.{end.title()}LimitSwitchTriggerBehavior": self.limit_switches_stop
                for end in ENDS
            },
            "feedback_sensor": {
                "closedLoop.FeedbackSensor": next(n for n in FEEDBACK if FEEDBACK[n] == port)
            },
            "position_wrapping": {
                "closedLoop.PositionWrappingEnabled": True,
                "closedLoop.PositionWrappingMinInput": low,
                "closedLoop.PositionWrappingMaxInput": high,
            },
            "output_range": dict(
                zip(
                    ("closedLoop.MinOutput", "closedLoop.MaxOutput"), self.output_range, strict=True
                )
            ),
        }
        for key in sorted(given & implied.keys()):
            values |= implied[key]
        return values


class AbsoluteEncoder(Section):
    """How the code makes a `DutyCycleEncoder` or `AnalogEncoder`. Only halsim_ws needs it."""

    devices: list[EncoderDevice] = Field(min_length=1, max_length=34)
    """The encoders that this table is for, such as ["dio:4"] or ["analog:0"]."""
    full_range: Annotated[units.Ratio, ANY_VALUE] = 1.0
    """The `fullRange` that the code gives to the constructor."""
    expected_zero: Setting = 0.0
    """The `expectedZero` that the code gives to the constructor."""
    inverted: bool = False
    """What the code gives to `setInverted()`."""


class Talon(Section):
    """What was saved on some Talon FXs with Tuner X. The code's own settings replace these."""

    devices: list[MotorDevice] = Field(min_length=1, max_length=63)
    """The Talons that this table is for, such as ["talonfx:1", "talonfx:3"]."""
    slot: int = Field(default=0, ge=0, le=2)
    """The slot that has the gains. They are in Phoenix's units."""
    k_p: Gain = 0.0
    """The slot's proportional gain, kP."""
    k_i: Gain = 0.0
    """The slot's integral gain, kI."""
    k_d: Gain = 0.0
    """The slot's derivative gain, kD."""
    k_s: Gain = 0.0
    """The slot's static feedforward, kS."""
    k_v: Gain = 0.0
    """The slot's velocity feedforward, kV."""
    sensor_to_mechanism_ratio: Annotated[units.Ratio, ANY_VALUE] = 1.0
    """The turns of the Talon's sensor for each turn of a setpoint."""
    remote_cancoder: int | None = Field(default=None, ge=0, le=62)
    """The id of a CANcoder that the Talon reads in place of its rotor."""
    continuous_wrap: bool = False
    """Whether the position loop goes the shorter way round to its setpoint."""


def spark_parameters(tables: Sequence[Spark]) -> list[tuple[str, int, float]]:
    """Each parameter's name, slot and value, in the order that they are to be set."""
    ratios = [(PARAMETERS["kcos_ratio"], table.slot, 1.0) for table in tables if table.kcos]
    return ratios + [
        (name, table.slot, value) for table in tables for name, value in table.parameters().items()
    ]
