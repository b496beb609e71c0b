// The match's sound cues. They are synthesised, so the page needs no recordings.

import { byId, recall, remember } from "./dom.js";

const VOLUME = 0.12;
const WARNING = 20; // s before the end, in a game whose teleop has no last period of its own
// Each note is its start (s), length (s) and pitch (Hz). A cue that rings fades as it sounds.
const CUES = {
  start: { wave: "sawtooth", notes: [[0, 0.11, 392], [0.13, 0.11, 523], [0.26, 0.11, 659], [0.39, 0.22, 784], [0.66, 0.11, 659], [0.79, 0.55, 784]] },
  buzzer: { wave: "square", notes: [[0, 1, 175], [0, 1, 181]] },
  bells: { wave: "sine", rings: true, notes: [0, 0.35, 0.7].flatMap((start) => [[start, 0.9, 1175], [start, 0.5, 3240]]) },
  shift: { wave: "triangle", rings: true, notes: [[0, 0.3, 660], [0.15, 0.5, 990]] },
  endgame: { wave: "triangle", notes: [[0, 0.25], [0.35, 0.8]].flatMap((when) => [440, 554, 659].map((pitch) => [...when, pitch])) },
  foghorn: { wave: "sawtooth", notes: [[0, 0.7, 110], [0.7, 0.8, 82]] },
  foul: { wave: "sine", notes: [[0, 0.35, 2600], [0, 0.35, 2640]] },
};

const countFouls = ({ fouls }) => (fouls ? fouls.blue + fouls.red : 0);
// The name of a snapshot's period, or null while the match clock is not running.
export const periodOf = ({ clock, period }) => (clock === null ? null : period);

// The cue for what happened between two snapshots, if there is one.
function cueFor(periods, before, now) {
  const [was, is] = [periodOf(before), periodOf(now)].map((name) => periods.find((each) => each.name === name));
  const teleop = periods.filter(({ mode }) => mode === "teleop");
  if (was && !is) return before.clock > 1 ? "foghorn" : "buzzer";
  if (is && is.mode !== was?.mode) return is.mode === "auto" ? "start" : "bells";
  if (is !== was) return is === teleop.at(-1) ? "endgame" : "shift";
  if (teleop.length === 1 && is === teleop[0] && before.clock > WARNING && now.clock <= WARNING) return "endgame";
  return countFouls(now) > countFouls(before) ? "foul" : null;
}

export class Sounds {
  before = null; // the last snapshot's status

  constructor() {
    byId("sound").onclick = () => {
      this.mute(!this.isMuted);
      remember("muted", this.isMuted);
      byId("sound").blur(); // so that the space bar stays the emergency stop alone
    };
    this.mute(recall("muted", false));
  }

  mute(isMuted) {
    this.isMuted = isMuted;
    byId("sound").textContent = isMuted ? "Unmute" : "Mute";
    if (this.volume) this.volume.gain.value = isMuted ? 0 : VOLUME;
  }

  // A browser keeps a page silent until it has been clicked or typed in.
  play(name) {
    if (this.isMuted || !navigator.userActivation?.hasBeenActive) return;
    if (!this.speaker) {
      this.speaker = new AudioContext();
      this.volume = new GainNode(this.speaker, { gain: VOLUME });
      this.volume.connect(this.speaker.destination);
    }
    const { wave, rings, notes } = CUES[name];
    for (const [delay, length, frequency] of notes) {
      const [tone, envelope] = [new OscillatorNode(this.speaker, { frequency, type: wave }), new GainNode(this.speaker, { gain: 0 })];
      const start = this.speaker.currentTime + delay;
      envelope.gain.setTargetAtTime(1, start, 0.004);
      envelope.gain.setTargetAtTime(0, start + (rings ? 0.02 : length - 0.04), rings ? length / 5 : 0.01);
      tone.connect(envelope).connect(this.volume);
      tone.start(start);
      tone.stop(start + length);
    }
  }

  // A new scene during a match means that the match was stopped.
  reset() {
    if (this.before?.clock > 1) this.play("foghorn");
    this.before = null;
  }

  // A jump in a replay makes no sound.
  follow(periods, status) {
    const gap = status.time - this.before?.time;
    const cue = gap > 0 && gap < 1 && cueFor(periods, this.before, status);
    if (cue) this.play(cue);
    this.before = status;
  }
}
