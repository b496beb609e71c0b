// The keyboard as one more gamepad, and its picture in the page. Keys go by their place.

import { byId, make } from "./dom.js";
import { activate, wasTabbedTo } from "./focus.js";
import { PAD } from "./layouts.js";
import { ARROWS } from "./orbit.js";

const AXES = [["KeyA", "KeyD"], ["KeyW", "KeyS"], ["ArrowLeft", "ArrowRight"], ["ArrowUp", "ArrowDown"]];
const BUTTONS = {
  KeyQ: "leftBumper", KeyE: "rightBumper", KeyZ: "leftTrigger", KeyC: "rightTrigger",
  Digit1: "south", Digit2: "east", Digit3: "west", Digit4: "north", Digit5: "back", Digit6: "start",
  Digit7: "leftStick", Digit8: "rightStick", KeyI: "up", KeyJ: "left", KeyK: "down", KeyL: "right",
};
const LEGEND = {
  "KeyW KeyA KeyS KeyD": "Left stick",
  "ArrowUp ArrowLeft ArrowDown ArrowRight": "Right stick",
  "KeyQ KeyE KeyZ KeyC": "Bumpers, triggers",
  "Digit1 Digit2 Digit3 Digit4": "A, B, X, Y",
  "Digit5 Digit6 Digit7 Digit8": "Back, start, stick clicks",
  "KeyI KeyJ KeyK KeyL": "D-pad",
  "ShiftLeft KeyV": "Gently; next camera",
  "Enter Space": "Disable; emergency stop",
  Tab: "Next control",
};
const CAPS = { ArrowUp: "↑", ArrowLeft: "←", ArrowDown: "↓", ArrowRight: "→", ShiftLeft: "Shift" };
const ENABLE_CHORD = ["BracketLeft", "BracketRight", "Backslash"];
const GENTLY = 0.4;
const capOf = (code) => CAPS[code] ?? code.replace(/Key|Digit/, "");
const hasStation = () => !byId("station").hidden;
// With no robot to stop, the space bar presses a control as it does on any page.
const isSpaceForControl = (target) => !hasStation() && wasTabbedTo(target) && target.matches('button, select, option, summary, [type="checkbox"]');

// The keys for a part of a gamepad, such as "south" or "leftY".
export function keysFor(part) {
  const stick = AXES[["leftX", "leftY", "rightX", "rightY"].indexOf(part)];
  return (stick ?? Object.keys(BUTTONS).filter((code) => BUTTONS[code] === part)).map(capOf);
}

export class Keyboard {
  down = new Set();
  caps = new Map();

  // `actions` has enable, disable, space, camera, and change, which any key calls. Its isIdle says
  // whether there is nothing to stop, so that a space may go between the words of a name, and its
  // isDriving whether the robot is enabled. Its place gets each key first, and says if it took it.
  constructor(actions) {
    this.actions = actions;
    for (const [codes, meaning] of Object.entries(LEGEND)) {
      for (const code of codes.split(" ")) this.caps.set(code, make("kbd", {}, capOf(code)));
      byId("keys").append(make("span", {}, ...codes.split(" ").map((code) => this.caps.get(code))), meaning);
    }
    addEventListener("keydown", (event) => this.press(event), { capture: true });
    addEventListener("keyup", (event) => {
      if (event.code === "Space" && !isSpaceForControl(event.target)) event.preventDefault(); // or it would press the button that has the focus
      this.set(event.code, false);
      actions.change();
    });
    addEventListener("blur", () => [...this.down].forEach((code) => this.set(code, false)));
  }

  // At a driver station, Space and Enter stop the robot whatever has the focus, and whatever else is held.
  press(event) {
    const { actions } = this;
    const { code, key, target, repeat } = event;
    const isInName = target.id === "driver";
    if (code === "Space") {
      const followsWord = isInName && /\S$/.test(target.value.slice(0, target.selectionStart));
      if ((followsWord && actions.isIdle()) || isSpaceForControl(target)) return;
      event.preventDefault();
      if (!repeat) actions.space();
    } else if (actions.place(event)) return event.preventDefault();
    else if (key === "Enter") this.enter(event);
    else if (isInName || target.closest("option") || event.ctrlKey || event.metaKey || event.altKey) return;
    else if (code in ARROWS && wasTabbedTo(target) && !actions.isDriving()) return; // They scroll, choose or turn the view.
    else if (hasStation() && ((this.caps.has(code) && code !== "Tab") || (actions.isDriving() && target.matches("select") && key.length === 1))) event.preventDefault();
    if (repeat) return;
    this.set(code, true);
    if (code === "KeyV") actions.camera();
    if (ENABLE_CHORD.includes(code) && ENABLE_CHORD.every((each) => this.down.has(each))) actions.enable();
    actions.change();
  }

  // It always disables. Only if there was nothing to disable does it also press the control that Tab reached.
  enter(event) {
    const { actions } = this;
    const { target, repeat } = event;
    const mayPress = !repeat && (!hasStation() || (wasTabbedTo(target) && !actions.isDriving()));
    if (!repeat) actions.disable();
    if (target.closest("dialog, option")) return;
    if (mayPress) return activate(event);
    event.preventDefault();
    // A second press, in a hurry, must not start the robot again.
    if (wasTabbedTo(target) && actions.isDriving()) byId("disable").focus();
    else if (target.id === "driver") target.blur();
  }

  set(code, isDown) {
    this.down[isDown ? "add" : "delete"](code);
    this.caps.get(code)?.classList.toggle("on", isDown);
  }

  get pad() {
    const scale = this.down.has("ShiftLeft") || this.down.has("ShiftRight") ? GENTLY : 1;
    const buttons = Object.keys(PAD).map(() => ({ value: 0 }));
    for (const code of this.down) if (code in BUTTONS) buttons[PAD[BUTTONS[code]]].value = 1;
    const axes = AXES.map(([less, more]) => scale * (this.down.has(more) - this.down.has(less)));
    return { id: "Keyboard", index: "keys", mapping: "standard", axes, buttons };
  }
}
