// The score, the clock, the fouls and the gauges over the picture.

import { byId, make, minutes, setText } from "./dom.js";
import { Sounds, periodOf } from "./sounds.js";

const BROWNOUT_SHOWN = 1.5; // s

const lengthOfMode = (periods, mode) => periods.reduce((sum, each) => sum + (each.mode === mode ? each.seconds : 0), 0);

// Seconds left of this period, from those left of its mode.
function leftOfPeriod(periods, { period, clock }) {
  const index = periods.findIndex(({ name }) => name === period);
  const later = lengthOfMode(periods.slice(index + 1), periods[index]?.mode);
  return later ? clock - later : null;
}

// The match clock rests at 0:00 between its periods. A field with no match shows the time played.
function readClock({ periods }, status, practice) {
  if (status.clock !== null) return minutes(Math.ceil(status.clock));
  if (!periods.length) return minutes(Math.max(0, status.time));
  if (practice?.countdown) return minutes(Math.ceil(lengthOfMode(periods, periods[0].mode)));
  return practice && !practice.in_match && !practice.has_report ? "–:––" : "0:00";
}

export class Scoreboard {
  sounds = new Sounds();

  // Brownouts from before the page saw this scene are not news.
  reset() {
    this.brownouts = Infinity;
    this.brownedOutAt = -Infinity;
    this.sounds.reset();
  }

  // The fouls of the last few seconds.
  showCalls(calls) {
    const line = ({ robot, name, rule, points }) =>
      make("div", { className: `pill ${robot.split(" ")[0]}` }, make("b", {}, `Foul by ${robot}.`), ` ${`${rule} ${name}`.trim()}: ${points} points`);
    const shown = JSON.stringify(calls);
    if (shown !== this.shownCalls) byId("calls").replaceChildren(...calls.map(line));
    this.shownCalls = shown;
  }

  // `practice` and `playback` are those states, or null.
  show(scenery, status, own, practice, playback) {
    for (const alliance of ["blue", "red"]) {
      byId(`side-${alliance}`).hidden = !scenery.has_score;
      setText(`score-${alliance}`, status.score[alliance]);
      byId(`hub-${alliance}`).hidden = scenery.goals_take_turns === false; // An earlier recording doesn't say.
      setText(`hub-${alliance}`, status.active[alliance] ? "ACTIVE" : "INACTIVE");
      byId(`hub-${alliance}`).classList.toggle("on", status.active[alliance]);
      const fouls = status.fouls?.[alliance] ?? 0;
      setText(`fouls-${alliance}`, fouls ? `${fouls} foul${fouls > 1 ? "s" : ""}` : "");
    }
    const { mode, held, voltage, brownouts } = status.robots[own];
    const period = periodOf(status);
    const left = period && leftOfPeriod(scenery.periods, status);
    setText("clock", readClock(scenery, status, practice));
    const label = (period ?? mode) + (left === null ? "" : ` · ${Math.ceil(left)} s`);
    setText("period", practice && practice.phase !== "running" ? "no code" : label);
    if (playback?.playing !== false) this.sounds.follow(scenery.periods, status);
    this.showCalls(status.calls ?? []);

    if (brownouts > this.brownouts) this.brownedOutAt = status.time;
    this.brownouts = brownouts;
    const isBrownedOut = playback ? playback.is_browned_out : status.time - this.brownedOutAt < BROWNOUT_SHOWN;
    byId("held-gauge").hidden = !scenery.robots[own].capacity;
    setText("held", held);
    setText("capacity", `/ ${scenery.robots[own].capacity}`);
    byId("battery").value = voltage;
    byId("battery-gauge").classList.toggle("low", isBrownedOut);
    setText("volts", isBrownedOut ? "BROWNOUT" : `${voltage.toFixed(1)} V`);
  }
}
