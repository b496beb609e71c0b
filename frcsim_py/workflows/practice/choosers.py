"""One robot's SendableChoosers, as a dashboard shows and sets them."""

from typing import Any

from frcsim_bridge import wire
from frcsim_py.session.player import Player

LONGEST_ANSWER = 1.5  # s for the code to take up a choice


class Choosers:
    """The code has the last word: it can change its options, and a dashboard can choose too."""

    player: Player

    def __init__(self) -> None:
        self._chosen: dict[str, str] = {}  # by table, to give to the code each time that it boots
        self._active: dict[str, str | None] = {}  # as the code last said
        self._sent_at: dict[str, float] = {}  # for the choices that it has not yet taken up
        self._time = 0.0

    def attach(self, player: Player) -> None:
        self.player, self._active, self._sent_at = player, {}, {}

    @property
    def is_waiting(self) -> bool:
        """While it is, autonomous would begin with another routine than the one shown."""
        return bool(self._sent_at)

    def ask_for_options(self) -> None:
        self.player.station.events["list_choosers"] = True

    def choose(self, table: str, option: str) -> None:
        if option in self.player.program.choosers.get(table, ()):
            self._chosen[table], self._sent_at[table] = option, self._time
            self.player.outbox.append(wire.encode_value(f"{table}/selected", "string", option))

    def update(self, time: float) -> None:
        """Call it before each frame, with the session's time."""
        self._time = time
        for table in self.player.program.choosers:
            if table not in self._active:
                self.player.watch(f"{table}/active")
                if table in self._chosen:
                    self.choose(table, self._chosen[table])
            value = self.player.watched.get(f"{table}/active")
            before, active = self._active.get(table), value and str(wire.decode_value(value))
            self._active[table] = active
            if before and active and active != before and table not in self._sent_at:
                self._chosen[table] = active  # a dashboard chose it
        self._sent_at = {
            table: sent_at
            for table, sent_at in self._sent_at.items()
            if self._active.get(table) != self._chosen[table] and time - sent_at < LONGEST_ANSWER
        }

    def describe(self) -> list[dict[str, Any]]:
        """The choosers for the page. Those with "auto" in their name come first."""
        shown = self._active | {table: self._chosen[table] for table in self._sent_at}
        options = self.player.program.choosers
        return [
            {"table": table, "options": options[table], "active": shown.get(table)}
            for table in sorted(options, key=lambda table: "auto" not in table.lower())
        ]
