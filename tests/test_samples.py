"""Files that version 1 of each format wrote. They are never rewritten: a new version gets new ones.

The samples of a recording, a journal, a history and a bench's copy are opened beside their own tests.
"""

import json
import math
import struct

from pytest import approx
from wpiutil.log import DataLogReader

from frcsim_bridge import hil_wire, wire
from frcsim_py import World
from frcsim_py.field.field import Field
from frcsim_py.files import GrowingFile
from frcsim_py.robot.robot import Robot
from frcsim_py.session.entrants import Entrant
from frcsim_py.session.log import LOG, Log
from frcsim_py.session.recording import made_by
from frcsim_py.session.replay import Recording
from frcsim_py.session.summary import summarize
from frcsim_py.workflows.trials import analysis
from frcsim_py.workflows.trials.plan import Limits
from matches import Arena
from sessions import held_session
from support import ROOT

SAMPLES = ROOT / "tests" / "samples"
INCH, POUND, G = 0.0254, 0.45359237, 9.81


def play(folder):
    """The sample model stands on the sample field for one frame. Gives the run's summary."""
    model, commands = (SAMPLES / "model-1.toml").read_text("utf-8"), []
    settings = {"field": str(SAMPLES / "field-1.toml"), "others": (Entrant("red", "parked"),)}
    with held_session(folder, commands, model, **settings) as session:
        for port in session.players[0].robot.harness.ports:
            commands += [0.0] * len(wire.ROLES[port.spec.role].commands)
        session.boot()
        session.observers.append(log := Log(GrowingFile(folder / "run.wpilog", LOG)))
        log.file.begin()
        session.play(wire.Mode.AUTONOMOUS, 0.02)
        log.close()
    return summarize(session)


def topics(path):
    """Each one's type and last value, by WPILib's own reader."""
    starts, found = {}, {}
    for record in DataLogReader(str(path)):
        if record.isStart():
            start = record.getStartData()
            starts[start.entry] = (start.name, start.type)
        else:
            name, kind = starts[record.getEntry()]
            found[name] = (kind, bytes(record.getRaw()))
    return found


def keys(value, path=""):
    """Every path to a value in a JSON document."""
    if isinstance(value, dict):
        return {each for key, item in value.items() for each in keys(item, f"{path}/{key}")}
    return keys(value[0], path) if isinstance(value, list) and value else {path}


def test_model():
    robot = Robot.load(World(), SAMPLES / "model-1.toml", (0, 0, 0))
    model, mechanisms = robot.model, robot.mechanisms
    assert (model.chassis.mass, model.battery.resistance) == approx((120 * POUND, 0.018))
    assert (model.drive.gearing, model.drive.wheel_diameter) == approx((6.75, 4 * INCH))
    assert model.drive.module[0].steer.encoder.offset == approx(math.pi / 2)
    assert (model.camera[0].rotation[1], model.camera[0].latency) == approx((-math.pi / 12, 0.03))
    assert model.code.spark[0].current_limit == 40 and model.hopper.capacity == 5
    assert list(mechanisms) == ["lift", "arm", "claw", "turret", "shooter"]
    assert (mechanisms["lift"].coordinate, mechanisms["arm"].coordinate) == approx(
        (0.25, -math.pi / 6)
    )
    roles = {port.spec.name: port.spec.role for port in robot.harness.ports}
    some = [roles[name] for name in ("pwm:3", "talonfx:7", "sparkmax:6", "dio:2", "dio:3")]
    assert some == ["servo", "voltage_motor", "onboard_motor", "switch", "encoder"]
    assert len(roles) == 21


def test_field():
    arena = Arena(SAMPLES / "field-1.toml")
    tags = {number: tuple(place) for number, place, _ in arena.game.field.tags()}
    assert tags == {1: (0, 1, 0.5), 2: approx((480 * INCH, 1, 0.5))}
    assert [seconds for _, seconds in arena.game.schedule()] == [15, 3, 135, 2]  # then the grace
    assert (arena.pieces.ball_count, len(arena.pieces)) == (2 * (3 + 2), 11)


def test_saved_world():
    """It was saved after 0.5 s, with a ball falling from 5 m and a NEO at half of 12 V."""
    world = World.load(SAMPLES / "world-1.json")
    assert world.time == approx(0.5) and world["ball"].velocity[2] == approx(-G * 0.5)
    world.step(50)
    assert world["ball"].velocity[2] == approx(-G * 0.75) and world["motor"].angle == approx(1.5)
    assert world["box"].position[2] == approx(0.1, abs=1e-3)
    free = 5676 * math.tau / 60  # and it stalls at 2.6 N·m, so τ = 0.004 kg·m² × free / 2.6
    rise = 1 - math.exp(-0.75 * 2.6 / (0.004 * free))
    assert world["wheel"].speed == approx(free / 2 * rise, rel=0.02)


def test_frames():
    lines = (SAMPLES / "frames-1.txt").read_text().splitlines()
    frames = {name: bytes.fromhex(digits) for name, digits in map(str.split, lines)}
    seen = [wire.encode_value("/limelight/tv", "int", 1)]
    pose, events = (2, 4, 0, 1, 0, 0, 0), {"game_message": "R"}
    readings = wire.Readings(20_000, 2, 4, False, 135, 12.5, 3.25, pose, (0.5, -1.5), events, seen)
    autos = [wire.encode_value("/SmartDashboard/autos", "string[]", ["Left", "Right"])]
    commands = wire.Commands(20_000, 40_000, (0.25,), {"devices": ["pwm:0"]}, autos)
    assert wire.unpack_document(wire.HELLO, frames["hello"]) == {"version": wire.VERSION}
    assert wire.unpack_readings(frames["readings"]) == readings
    assert wire.unpack_commands(frames["commands"]) == commands
    assert wire.STATIONS[readings.station] == ("blue", 2)
    header, frame = hil_wire.unpack_readings(frames["bench_readings"])
    assert (header.run, header.sequence, header.drives, frame) == (7, 2, True, readings)
    header, frame = hil_wire.unpack_commands(frames["bench_commands"])
    assert (header.boot, header.round_trip, header.busy, frame) == (9, 1500, 900, commands)


def test_a_run_still_gives_the_topics_and_the_summary(tmp_path):
    summary, stored = play(tmp_path), json.loads((SAMPLES / "summary-1.json").read_text())
    assert keys(stored) <= keys(summary) and summary["format"] == stored["format"] == 1
    assert summary["pose"] == approx(stored["pose"], abs=5e-3) and stored["hopper"]["held"] == 1
    for alliance, score in stored["score"].items():
        assert {key: summary["score"][alliance][key] for key in score} == score
    assert stored["score"]["blue"]["total"] == 5
    old, new = topics(SAMPLES / "topics-1.wpilog"), topics(tmp_path / "run.wpilog")
    assert {(name, old[name][0]) for name in old} <= {(name, new[name][0]) for name in new}
    for log in (old, new):
        assert struct.unpack("<3d", log["/frcsim/pose2d"][1]) == approx((2, 4, 0), abs=5e-3)
        assert log["/frcsim/score/blue"] == ("int64", struct.pack("<q", 5))


def test_trials_results():
    """Judging its trials again gives the same document."""
    stored = json.loads((SAMPLES / "results-1.json").read_text())
    (auto,) = stored["autos"]
    assert (stored["format"], auto["verdict"], auto["passed"]) == (1, "reliable", 2)
    added = ("offset", "miss", "heading_miss", "failures")
    rows = [{key: row[key] for key in row if key not in added} for row in auto["trials"]]
    sides = Field(World(), stored["field"]).sides
    (judged,) = json.loads(json.dumps(analysis.judge(rows, Limits(**stored["limits"]), sides)))
    assert keys(auto) <= keys(judged) and judged["verdict"] == auto["verdict"]
    assert judged["miss"] == approx(auto["miss"]) and auto["miss"]["most"] > 0


def test_a_recording_whose_units_were_rounded_replays_to_its_hash():
    """Its model has lbs, feet and inches, whose sizes then differed in their last bit."""
    summary = Recording(SAMPLES / "units-1.frcsim").replay()
    assert summary["reproduced"] or made_by()["platform"] != "Linux x86_64"
    assert summary["time"] == 0.5 and summary["pose"]["x"] > 2.1
