"""A run's summary as lines for the terminal."""

import math
from collections import Counter
from typing import Any

from frcsim_py.cli.terminal import say


def _place(pose: dict[str, float]) -> str:
    return f"x {pose['x']:z.3f} m, y {pose['y']:z.3f} m, heading {math.degrees(pose['yaw']):z.1f}°"


def print_summary(summary: dict[str, Any]) -> None:
    pose, battery = summary["pose"], summary["battery"]
    seconds, wall_time = summary["time"], summary["wall_time"]
    speed = seconds / max(wall_time, 1e-9)
    rows = {
        "Simulated": f"{seconds:.2f} s in {wall_time:.2f} s ({speed:.1f}× real time)",
        "Pose": _place(pose),
        "Battery": f"{battery['voltage']:.2f} V, lowest {battery['lowest_voltage']:.2f} V",
    }
    if summary["origin"] == "center":
        rows["Origin"] = "the field's centre, with +x towards blue"
    if odometry := summary["odometry"]:
        rows["Odometry"] = _place(odometry)
    if max(abs(pose["roll"]), abs(pose["pitch"])) > math.radians(5):
        rows["Tilt"] = (
            f"roll {math.degrees(pose['roll']):.0f}°, pitch {math.degrees(pose['pitch']):.0f}°"
        )
    if summary["pieces"]["count"]:
        if any(summary["hopper"].values()) or not summary["grippers"]:
            rows["Pieces"] = ", ".join(f"{n} {what}" for what, n in summary["hopper"].items())
        if summary["grippers"]:
            results = [each["goal"] or each["result"] for each in summary["placements"]]
            rows["Placed"] = ", ".join(f"{n} {what}" for what, n in Counter(results).items())
            rows["Placed"] = rows["Placed"] or "nothing"
        rows["Score"] = ", ".join(
            f"{side} {score['total']}" for side, score in summary["score"].items()
        )
    for side, score in summary["score"].items():
        for number, call in enumerate(score["fouls"], 1):
            what = f"{call['rule']} {call['name']}".strip()
            text = f"{call['robot']} at {call['time']:.1f} s: {what}, {call['points']} points"
            rows[f"{side.title()} foul {number}"] = text
    for other in summary["others"]:
        rows[other["name"].title()] = f"x {other['pose']['x']:.3f} m, y {other['pose']['y']:.3f} m"
    lines = list(rows.items())
    for name, state in summary["mechanisms"].items():
        lines.append(
            (name, f"position {state['position']:z.3f}, velocity {state['velocity']:z.3f}")
        )
    for label, text in (*lines, ("State hash", summary["state_hash"])):
        say(f"{label:<11} {text}")
