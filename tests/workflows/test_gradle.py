"""What `init` reads from a Java or C++ project's files. The sources here are never compiled."""

import json
import math
import random
import tomllib

import pytest
from pytest import approx

from frcsim_bridge.wire import Control
from frcsim_py.workflows.discovery.draft import write_draft
from frcsim_py.workflows.discovery.gradle import sparks
from frcsim_py.workflows.discovery.gradle.source import Source
from frcsim_py.workflows.discovery.gradle.survey import Surveyor, _name_encoders
from frcsim_py.workflows.discovery.gradle.tuner import CORNERS, find_tuner_swerve
from frcsim_py.workflows.discovery.layout import Axis, Layout
from frcsim_py.workflows.discovery.survey import Survey
from frcsim_py.workflows.discovery.tool_files import read_tool_files
from halsim_support import gradle_project
from support import Rig, frcsim

JAVA = """
public final class Constants {
  // static final double kHidden = 1;
  static final String kUrl = "http://x; static final int kQuoted = 1;";
  public static final class Arm { public static final double kRatio = 100; }
  public static final class Drive {
    /* was: static final double kRatio = 3; */
    public static final double kRatio = (45.0 * 22) /
        (kTeeth * 15);
    public static final int kTeeth = 13;
    public static final double kWhole = 7 / -2, kOther = 1;
    public static final double kTruncated = -7 / 2;
    public static final double kCast = (double) 7 / 2 + 1f;
    public static final double kHalf = kSeven / 2;
    static double kSeven = 7;
    public static final double kBoth = Constants.Arm.kRatio + kRatio;
    public static final Distance kWheel = Inches.of(4);
    public static final double kRound = kWheel.in(Meters) * Math.PI;
    public static final double kWide = Units.inchesToMeters(20);
    public static final int[] kPorts = new int[] {4, 5};
    public static final int kPort = kPorts[1];
    public static final boolean kFlipped = true;
    public static final double kLoop = kPool + 1;
    public static final double kPool = kLoop;
    public static final double kCalled = System.exit(1);
    public static final double kInfinite = 1e308 * 1e308 / 0;
  }
}
"""
CPP = """
namespace drive {
inline constexpr auto kWheel = 4_in;
constexpr units::inch_t kWide{20};
constexpr units::meter_t kLong{20_in};
static constexpr units::turn_t kOffset = -0.25_tr;
constexpr double kRound = units::meter_t{0.5} * std::numbers::pi;
constexpr int kPorts[]{4, 5};
constexpr int kPort = drive::kPorts[0];
}
"""


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_constants_have_the_values_that_a_compiler_gives(encoding, tmp_path):
    project = gradle_project(tmp_path, {"../test/Other.java": "static int kTest = 1;"})
    for name, text in (("Constants.JAVA", JAVA), ("Constants.h", CPP)):
        (project / "src/main" / name).write_text(f"// 90° é\n{text}", encoding, newline="\r\n")
    ratio, inch = 45 * 22 / (13 * 15), 0.0254
    java = {
        "kRatio": ratio,
        "kTeeth": 13,
        "kWhole": -3,
        "kOther": 1,
        "kTruncated": -3,
        "kCast": 4.5,
        "kHalf": 3.5,
        "kSeven": 7,
    }
    java |= {
        "kBoth": 100 + ratio,
        "kWheel": 4 * inch,
        "kRound": 4 * inch * math.pi,
        "kWide": 20 * inch,
    }
    java |= {"kPort": 5, "kFlipped": 1}
    cpp = {"kWheel": 4 * inch, "kWide": 20 * inch, "kLong": 20 * inch, "kOffset": -math.pi / 2}
    cpp |= {"kRound": math.pi / 2, "kPort": 4}
    assert Source(project).numbers() == approx(
        {"Arm.kRatio": 100}
        | {f"Drive.{name}": value for name, value in java.items()}
        | {f"drive.{name}": value for name, value in cpp.items()}
    )


def numbers_in(tmp_path, files):
    return Source(gradle_project(tmp_path, files)).numbers()


def test_a_java_name_means_what_the_compiler_takes_it_to(tmp_path):
    files = {
        "Ids.java": """class Ids {
            static class Arm { static final int kId = 1; }
            interface Lift { int kId = 0x10, kOctal = 010; }
            static final int kAfter = 1_000;
        }""",
        "Imports.java": """import static frc.robot.Ids.Lift.*;
        class Imports {
            static final int kImported = kId, kChosen = true ? (int) 2.9 : 3;
            static final int kOfAnObject = config.kAfter;
            void drive(int kAfter) { final int fromAParameter = kAfter; }
            static final Distance kHalf = Inches.of(4).div(2);
        }""",
        "Unsure.java": "class Unsure extends Library { static final int kInherited = kId; }",
    }
    assert numbers_in(tmp_path, files) == approx(
        {"Arm.kId": 1, "Lift.kId": 16, "Lift.kOctal": 8, "Ids.kAfter": 1000}
        | {"Imports.kImported": 16, "Imports.kChosen": 2, "Imports.kHalf": 0.0508}
    )


def test_cpp_keeps_each_constant_in_its_own_unit(tmp_path):
    text = """namespace robot::drive {
        constexpr auto kWheel = 4_in;
        constexpr units::meter_t kInMeters = kWheel;
        constexpr units::inch_t kAgain{kWheel};
        constexpr double kInches = kWheel.value(), kMeters = kInMeters.value();
        constexpr double kCast = static_cast<double>(1'001) / 2;
        constexpr units::ampere_t kOtherUnit{40};
        struct Ids { enum { kLeft = 3 }; static constexpr int kA = kLeft + 1, kB = 5; };
    }"""
    lengths = dict.fromkeys(("kWheel", "kInMeters", "kAgain", "kMeters"), 0.1016)
    expected = {f"drive.{k}": v for k, v in (lengths | {"kInches": 4, "kCast": 500.5}).items()}
    expected |= {"Ids.kLeft": 3, "Ids.kA": 4, "Ids.kB": 5}
    assert numbers_in(tmp_path, {"Constants.h": text}) == approx(expected)


def test_encoders_get_the_names_and_scales_of_their_variables(tmp_path):
    files = {
        "Drive.java": """class Drive {
            final Encoder left = new Encoder(/* A */ 0, 1);
            Encoder right;
            Drive() { this.right = new Encoder(Math.max(1, 2) * 0, 3); left.setDistancePerPulse(0.5); }
        }""",
        "Arm.h": "class Arm { frc::Encoder m_arm; frc::Encoder m_lift{6, 7}; };",
        "Arm.cpp": "Arm::Arm() : m_arm{4, 5} { m_arm.SetDistancePerPulse((2_in / 4).value()); }",
    }
    devices = {f"encoder:{channel}": {"reversed": False} for channel in (0, 2, 4, 6)}
    _name_encoders(Source(gradle_project(tmp_path, files)), devices)
    assert [(each.get("variable"), each["distance_per_pulse"]) for each in devices.values()] == [
        ("left", 0.5),
        (None, math.inf),
        ("m_arm", 0.5),
        ("m_lift", math.inf),
    ]


def test_fuzzed_source_gives_finite_numbers(tmp_path):
    chance, found = random.Random(3), 0
    pieces = [
        *"(){}[];=*/-\"'\\\0,",
        "/*",
        "**",
        "9" * 300,
        "(" * 150,
        "-" * 350,
        "1e999",
        "kTeeth",
        "é",
    ]
    for _ in range(200):
        name, text = chance.choice([("Constants.java", JAVA), ("Constants.h", CPP)])
        source = Source(tmp_path)
        for _ in range(6):
            at = chance.randrange(len(text))
            text = text[:at] + chance.choice(pieces) + text[at + chance.randrange(3) :]
        source.add(name, text)
        assert all(map(math.isfinite, source.numbers().values()))
        found += len(source.numbers())
    assert found > 500
    source.add(
        "Chain.java", "".join(f"static int k{n} = k{n + 1} * k{n + 1};" for n in range(3000))
    )
    assert "k0" not in source.numbers()


def tuner_constants(language, first_id):
    inches, turns = (
        ("Inches.of({})", "Rotations.of({})") if language == "java" else ("{}_in", "{}_tr")
    )
    values = {"kCoupleRatio": 3.5, "kDriveGearRatio": 6.12, "kSteerGearRatio": 12.8, "kPigeonId": 9}
    values |= {
        "kWheelRadius": inches.format(2),
        "kInvertLeftSide": "false",
        "kInvertRightSide": "true",
    }
    values |= {"kSteerMotorType": "SteerMotorArrangement.TalonFXS_Minion_JST"}
    for index, corner in enumerate(CORNERS):
        values |= {
            f"k{corner}DriveMotorId": first_id + index,
            f"k{corner}SteerMotorId": index,
            f"k{corner}EncoderId": 10 + index,
            f"k{corner}EncoderOffset": turns.format(0.125),
            f"k{corner}SteerMotorInverted": "true",
            f"k{corner}EncoderInverted": json.dumps(index == 1),
            f"k{corner}XPos": inches.format(10 if "Front" in corner else -10),
            f"k{corner}YPos": inches.format(11 if "Left" in corner else -11),
        }
    prefix = "private static final var" if language == "java" else "static constexpr auto"
    lines = "".join(f"{prefix} {name} = {value};\n" for name, value in values.items())
    return f"class TunerConstants {{{lines}}};"


def drafted(layout, devices):
    table = tomllib.loads(write_draft(Survey(devices=devices, layout=layout), [], []))
    Rig(table)
    return table


@pytest.mark.parametrize("language", ["java", "h"])
def test_the_tuner_constants_that_fit_the_devices_are_taken(language, tmp_path):
    files = {
        f"{name}.{language}": tuner_constants(language, first)
        for name, first in (("A", 30), ("B", 20))
    }
    names = [
        f"{kind}:{first + n}"
        for kind, first in (("talonfx", 20), ("talonfxs", 0), ("cancoder", 10))
        for n in range(4)
    ]
    devices, remarks = {name: {} for name in (*names, "pigeon2:9")}, []
    layout = find_tuner_swerve(Source(gradle_project(tmp_path, files)), devices, remarks)
    assert remarks == [f"src/main/A.{language} was passed over: the program has no talonfx:30."]
    model = drafted(layout, devices)
    expected = {
        "gearing": 6.12,
        "steer_gearing": 12.8,
        "coupling": 3.5,
        "wheel_diameter": "4 in",
        "steer_motor": "minion",
    }
    assert model["drive"].items() >= expected.items() and model["gyro"] == {"device": "pigeon2:9"}
    left, right = model["drive"]["module"][:2]
    # A CANcoder reads ±raw + its offset, and that is 0 with the wheel straight.
    assert left["steer"]["encoder"] == {"device": "cancoder:10", "offset": "-0.125 turn"}
    assert not left["drive"]["inverted"]
    assert right == {
        "position": ["10 in", "-11 in"],
        "drive": {"motors": ["talonfx:21"], "inverted": True},
        "steer": {
            "motors": ["talonfxs:1"],
            "inverted": True,
            "encoder": {"device": "cancoder:11", "inverted": True, "offset": "0.125 turn"},
        },
    }


def yagsl_files(folder, drive_type):
    factors = {
        "angle": {"gearRatio": 46.42, "factor": 360},
        "drive": {"gearRatio": 5.5, "diameter": 3},
    }
    files = {
        "swervedrive": {"imu": {"type": "navx_spi"}, "modules": [f"{n}.json" for n in range(4)]},
        "modules/physicalproperties": {"conversionFactors": factors, "currentLimit": {"angle": 20}},
        "modules/pidfproperties": {"drive": {"p": 0.002}, "angle": {"p": 0.01, "iz": 0}},
    }
    for n in range(4):
        files[f"modules/{n}"] = {
            "drive": {"type": drive_type, "id": 1 + n},
            "angle": {"type": "sparkmax_neo550", "id": 5 + n},
            "encoder": {"type": ("attached", "cancoder", "thrifty", "canandmag_can")[n], "id": 3},
            "inverted": {"drive": n == 1, "angle": False},
            "absoluteEncoderInverted": n == 0,
            "absoluteEncoderOffset": 90,
            "location": {"front": 12 if n < 2 else -12, "left": -12 if n % 2 else 12},
        }
    return {f"deploy/swerve/{folder}/{name}.json": json.dumps(data) for name, data in files.items()}


def test_the_yagsl_folder_that_fits_the_devices_is_taken(tmp_path):
    project = gradle_project(
        tmp_path, yagsl_files("a", "krakenx60") | yagsl_files("b", "sparkflex_vortex")
    )
    surveyor = Surveyor(project, None, files := read_tool_files(project)[0])
    names = [*(f"spark{'flex' if n < 5 else 'max'}:{n}" for n in range(1, 9)), "navx:4"]
    surveyor.devices = devices = {name: {} for name in names}
    drive = drafted(surveyor.find_yagsl_swerve(), devices)["drive"]
    assert "no talonfx:1" in surveyor.remarks[0] and [
        each.path.split("/")[-2] for each in files
    ] == ["b"]
    assert (drive["motor"], drive["steer_motor"], drive["steer_gearing"]) == (
        "neoVortex",
        "NEO550",
        46.42,
    )
    assert [module["steer"].get("encoder") for module in drive["module"]] == [
        {"device": "spark_absolute:5", "inverted": True, "offset": "-0.25 turn"},
        {"device": "cancoder:3", "offset": "0.25 turn"},
        {"device": "analog:3", "offset": "0.25 turn"},
        None,
    ]
    wheels, steering, inverted = surveyor.tables
    assert wheels.keys == {"p": 0.002, "idle_mode": "brake"}
    assert (
        steering.keys.items()
        >= {"p": 0.01, "current_limit": 20, "feedback_sensor": "absolute"}.items()
    )
    assert (inverted.devices, inverted.keys) == (["sparkflex:2"], {"inverted": True})


def test_silent_sparks_follow_the_side_that_they_are_named_for():
    sides = {"left": Axis({"sparkmax:1": False}), "right": Axis({"sparkmax:3": True})}
    devices = {
        f"sparkmax:{n}": {"control": Control.DUTY} if n in (1, 3) else {} for n in range(1, 6)
    }
    names = (
        "LEFT_LEADER_ID",
        "LEFT_FOLLOWER_ID",
        "RIGHT_LEADER_ID",
        "RIGHT_FOLLOWER_ID",
        "LEFT_CLIMBER_ID",
    )
    constants = {name: number for number, name in enumerate(names, 1)}
    tables = sparks.place_followers(Layout("differential", "", sides=sides), constants, devices)
    assert [(*table.devices, table.keys["follows"]) for table in tables] == [
        ("sparkmax:2", "sparkmax:1"),
        ("sparkmax:4", "sparkmax:3"),
    ]
    assert sides["right"].motors == {"sparkmax:3": True, "sparkmax:4": True}


def test_commands_that_start_the_code_point_to_those_that_dont(tmp_path):
    result = frcsim("run", gradle_project(tmp_path, {"cpp/Robot.cpp": ""}))
    assert result.returncode == 2 and "It is a C++ project" in result.stderr
