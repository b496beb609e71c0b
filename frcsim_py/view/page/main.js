// Joins the page's parts to the simulator's messages.

import { showActions } from "./actions.js";
import { Controls } from "./controls.js";
import { byId, setText } from "./dom.js";
import { Keyboard } from "./keyboard.js";
import { Link } from "./link.js";
import { Placing } from "./placing.js";
import { Playback } from "./playback.js";
import { Reports } from "./report.js";
import { Scoreboard } from "./scoreboard.js";
import { Stage } from "./stage.js";
import { Station } from "./station.js";

const STICK_PERIOD = 10; // ms between looks at the gamepads
const SIGN_OF_LIFE = 50; // ms between messages when nothing changes
const LOOK_PERIOD = 250; // ms between looks for a new picture
const STALLED_LOOKS = 6; // in a row with none: the robot's code is holding the simulator up

function announce(text) {
  setText("banner", text);
  byId("banner").hidden = !text;
}

function openStage() {
  try {
    return new Stage(byId("canvas"), announce);
  } catch (error) {
    announce("This browser can't draw in 3D.\nTurn on its hardware acceleration, or try another browser.");
    throw error;
  }
}

const stage = openStage();
const scoreboard = new Scoreboard();
let practice = null; // its latest state
let emptyLooks = 0;

function showScoreboard() {
  const { scenery, timeline, own } = stage;
  if (timeline.status) scoreboard.show(scenery, timeline.status, own, practice, playback.state);
}

const listeners = {
  lost(reason = "") {
    announce(reason);
    practice = null;
    for (const id of ["countdown", "period"]) setText(id, "");
    station.showLost();
    placing.end();
  },
  welcome({ seat }) {
    announce("");
    stage.own = seat ?? 0;
    playback.show(null);
    station.begin(seat);
  },
  scenery(scenery) {
    stage.build(scenery);
    setText("ghost-name", scenery.ghost ?? "Where the code thinks it is");
    scoreboard.reset();
  },
  snapshot(buffer) {
    stage.timeline.add(buffer, performance.now());
    emptyLooks = 0;
    station.setStalled(false);
    showScoreboard();
  },
  console: ({ lines, warnings }) => station.showConsole(lines, warnings),
  practice(state) {
    const failed = link.seat === null ? "The robot's code has stopped." : `${state.failure}\nMend it, then press Restart code.`;
    const texts = { starting: "Starting the robot's code…", failed };
    if (state.phase !== practice?.phase) announce(texts[state.phase] ?? "");
    practice = state;
    setText("countdown", state.countdown || "");
    showScoreboard();
    if (link.seat === null) return;
    const seat = state.seats[link.seat];
    if (station.seat && seat.station !== station.seat.station) stage.cameras.followStation(seat.station);
    station.show(state, seat, stage.scenery.periods.length > 0);
    if (!station.mayPlace) placing.end();
    reports.follow(state, seat);
  },
  history({ seats, not_kept: notKept }) {
    if (link.seat !== null) reports.showProgress(seats[link.seat], notKept[link.seat]);
  },
  playback(state) {
    playback.show(state);
    showScoreboard();
  },
};

const link = new Link(listeners);
const station = new Station(link);
const playback = new Playback(link);
const reports = new Reports(() => stage.scenery.periods, () => link.send("match"));
const placing = new Placing(stage, () => station.mayPlace, (pose) => link.send("place", pose));
const ifDriving = (action) => () => link.seat !== null && action();
const keyboard = new Keyboard({
  enable: ifDriving(() => station.enable()),
  disable: ifDriving(() => link.send("disable")),
  space: () => (link.seat === null ? playback.toggle() : link.send("stop")),
  isIdle: () => station.isIdle,
  isDriving: () => station.isDriving,
  place: (event) => placing.press(event),
  camera: () => stage.cameras.next(),
  change: () => sendSticks(),
});
const controls = new Controls(keyboard);
let sent = { text: "", time: 0 };

// A match waits to hear the sticks, so none are sent until its scene is ready to be driven in.
function sendSticks() {
  if (!station.seat || practice.phase !== "running" || document.hidden || !stage.isSettled) return;
  const time = performance.now();
  const ports = controls.read(station.seat, time);
  const text = JSON.stringify(ports);
  if (text === sent.text && time - sent.time < SIGN_OF_LIFE) return;
  sent = { text, time };
  link.send("sticks", { ports });
}

setInterval(sendSticks, STICK_PERIOD);
// Looks are counted, and not timed, so that a stall of the page's own isn't blamed on the code.
setInterval(() => {
  emptyLooks = practice?.phase === "running" ? emptyLooks + 1 : 0;
  station.setStalled(emptyLooks > STALLED_LOOKS);
  if (station.seat) showActions(stage.scenery.robots[link.seat].look.controls, [...controls.devices.values()], station.seat);
}, LOOK_PERIOD);
document.addEventListener("visibilitychange", () => {
  if (!document.hidden || !station.seat || station.seat.real_station !== null) return;
  link.send("sticks", { ports: [] });
  if (station.seat.enabled) link.send("disable");
});
byId("fullscreen").onclick = () => (document.fullscreenElement ? document.exitFullscreen() : document.body.requestFullscreen());
byId("see-model").onclick = () => open(`model.html#${new URLSearchParams({ robot: link.seat + 1, token: link.request().token ?? "" })}`, "_blank", "noopener");
const dismissBanner = () => practice?.phase === "running" && announce("");
byId("banner").onclick = dismissBanner;
addEventListener("keydown", ({ key }) => key === "Escape" && dismissBanner());
stage.renderer.setAnimationLoop((now) => stage.draw(now));
