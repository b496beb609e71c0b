"""How long a robot's code may go without running its loop, and what it is then told.

A Python program and a Java program have the same limits.
"""

BLOCKED = 1_000_000  # µs inside one loop, after which there is a warning until the loop goes on
LONGEST_AWAIT = 5_000_000  # µs inside one loop, after which the simulator stops waiting for it
STUCK_SECONDS = 6.0  # of real time for one frame, after which the run ends
BOOT_SECONDS = 60.0  # of real or of simulated time for starting, after which the run ends
STILL_BOOTING = f"has not finished starting after {BOOT_SECONDS:.0f} s of simulated time"


def blocked_warning(place: str) -> str:
    return (
        f"[robot.blocked] {place}: The main loop has been waiting here for over "
        f"{BLOCKED / 1e6:g} s, and no periodic method runs meanwhile. "
        "Check once in each loop instead of waiting."
    )


def stuck_error(what: str) -> str:
    """It is printed below the code's stack."""
    return (
        f"error: [robot.stuck] The robot code {what}. "
        "Look above for a loop that never ends, or a wait for something that never comes."
    )
