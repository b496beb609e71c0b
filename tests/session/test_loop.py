"""What the simulator does while the code runs must change nothing that the code or a user sees."""

import pytest
import tomlkit

from frcsim_bridge.wire import Mode
from frcsim_py.session.inputs import PlacePiece
from frcsim_py.session.recording import Recorder
from frcsim_py.session.replay import Recording
from frcsim_py.session.summary import summarize
from frcsim_py.session.track import status_of
from matches import DRIVE, FEEDER, FLYWHEEL, INTAKE, SWERVE
from sessions import held_session


def collect_and_shoot(folder, has_beam_break, waits):
    """Returns every frame's readings, and the summary."""
    hopper = SWERVE["hopper"] | {"preload": 0} | ({} if has_beam_break else {"sensors": []})
    model, frames = tomlkit.dumps(SWERVE | {"hopper": hopper}), []
    with held_session(folder, model=model, field="rebuilt", start=(6.6, 4.0, 0.0)) as session:
        Recorder(session, folder / f"{waits}.frcsim")
        link, ports = session.players[0].link, session.players[0].harness.ports
        duties = dict.fromkeys(DRIVE, 0.2) | {INTAKE: 1, FEEDER: 1, FLYWHEEL: 0.5}
        link.duties = [duties.get(p.spec.number, 0) for p in ports if p.spec.kind == "pwm"]
        session.late_observers.append(lambda _: frames.append(session.clock))
        if waits:  # An observer makes each frame finish before the next begins.
            session.observers.append(lambda _: None)
        session.boot()
        sent, send = [], link.send
        link.send = lambda readings: sent.append(repr(readings)) or send(readings)
        session.apply(PlacePiece(100, (4.626, 4.0345, 2.0)))  # over the hub
        session.play(Mode.AUTONOMOUS, 2.0)
        assert frames == list(range(20_000, session.clock + 1, 20_000))
        return sent, summarize(session) | {"wall_time": 0}


@pytest.mark.parametrize("has_beam_break", [False, True])
def test_working_while_the_code_runs_gives_the_same_match(tmp_path, has_beam_break):
    sent, summary = collect_and_shoot(tmp_path, has_beam_break, waits=False)
    assert summary["hopper"]["collected"] and summary["shots"] and summary["score"]["blue"]["total"]
    assert (sent, summary) == collect_and_shoot(tmp_path, has_beam_break, waits=True)
    assert Recording(tmp_path / "False.frcsim").replay()["reproduced"]


def test_readings_go_out_before_the_late_observers_look(tmp_path):
    with held_session(tmp_path, field="empty") as session:
        link, lags = session.players[0].link, []
        session.boot()
        session.observers.append(lambda _: lags.append(session.clock - link.readings.time))
        session.late_observers.append(lambda _: lags.append(session.clock - link.readings.time))
        session.advance(0.04)
    assert lags == [20_000, 0, 20_000, 20_000]  # The last frame has none after it.


def test_each_picture_in_a_recording_has_the_odometry_of_the_frame_before(tmp_path):
    with held_session(tmp_path, field="empty") as session:
        link, receive = session.players[0].link, session.players[0].link.receive

        def believe_x_is_the_time():
            if link.readings.events.get("report_odometry"):
                link.events = {"odometry": ((link.readings.time - session.start) / 1e6, 1.0, 0.0)}
            return receive()

        Recorder(session, tmp_path / "a.frcsim")
        session.boot()
        link.receive = believe_x_is_the_time
        session.play(Mode.TELEOP, 0.5)
    statuses = [status_of(picture) for picture in Recording(tmp_path / "a.frcsim").track()][1:]
    ages = [status["time"] - status["robots"][0]["ghost"][0] for status in statuses]
    assert len(ages) > 10 and ages == pytest.approx([0.02] * len(ages))
