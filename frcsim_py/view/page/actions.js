// What each button does in this robot's code, from the model's [look.controls].

import { byId, make } from "./dom.js";
import { keysFor } from "./keyboard.js";

const NAMES = {
  south: "A", east: "B", west: "X", north: "Y", leftBumper: "Left bumper", rightBumper: "Right bumper",
  leftTrigger: "Left trigger", rightTrigger: "Right trigger", back: "Back", start: "Start",
  leftStick: "Left stick click", rightStick: "Right stick click", leftX: "Left stick ↔", leftY: "Left stick ↕",
  rightX: "Right stick ↔", rightY: "Right stick ↕", up: "D-pad up", down: "D-pad down", left: "D-pad left", right: "D-pad right",
};
const PLAYSTATION = { south: "Cross", east: "Circle", west: "Square", north: "Triangle", back: "Share", start: "Options" };

// A control is "3", "axis3" or "up". Returns its number in words, and its part of a gamepad if it has one.
function identify(control, layout, firstButton) {
  const [, axis, number] = control.match(/^(axis)?(\d+)$/) ?? [];
  if (number === undefined) return [control, control];
  return axis ? [`Axis ${number}`, layout?.axes[number]] : [`Button ${number}`, layout?.buttons[number - firstButton]];
}

let shown = "";

// A control is named for the gamepad on its port; for a port with none, as on the first layout.
export function showActions(controls, devices, { layouts, first_button: firstButton }) {
  const state = JSON.stringify([controls, devices.map(({ port, layout }) => [port, layout]), layouts]);
  if (state === shown) return;
  shown = state;
  const ports = new Map();
  for (const [key, action] of Object.entries(controls ?? {})) {
    const [port, control = ""] = key.toLowerCase().replaceAll(" ", "").split(":");
    const here = devices.filter((device) => device.port === Number(port));
    const layout = here.at(-1)?.layout ?? Object.keys(layouts)[0];
    const [numbered, part] = identify(control, layouts[layout], firstButton);
    const name = [layout === "PlayStation" ? PLAYSTATION[part] : null, NAMES[part], numbered].find((each) => typeof each === "string");
    const keyboard = here.find(({ isKeyboard }) => isKeyboard);
    const caps = keyboard ? keysFor(identify(control, layouts[keyboard.layout], firstButton)[1]) : [];
    const row = [make("span", { title: numbered }, ...caps.map((cap) => make("kbd", {}, cap)), name), make("span", {}, action)];
    ports.set(port, [...(ports.get(port) ?? []), ...row]);
  }
  byId("actions").replaceChildren(...[...ports].flatMap(([port, rows]) => [make("h3", {}, `In this code, on port ${port}`), ...rows]));
}
