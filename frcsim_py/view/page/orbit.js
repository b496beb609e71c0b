// A camera that goes round a point, moved by the mouse or by the keys.

import { OrbitControls } from "./three/OrbitControls.js";
import { wasTabbedTo } from "./focus.js";

const TURN = Math.PI / 24;
const SLIDE = 20; // px
const ZOOM = 0.9;

// An arrow key's way across the screen and up it.
export const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };

export function makeOrbit(camera, canvas, settings) {
  const orbit = Object.assign(new OrbitControls(camera, canvas), settings);
  canvas.onfocus = () => canvas.classList.toggle("tabbed", wasTabbedTo(canvas)); // It then lists its keys.
  canvas.addEventListener("keydown", (event) => {
    // A key that drives the robot has had its default prevented.
    if (!orbit.enabled || event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey) return;
    const [right, up] = ARROWS[event.key] ?? [];
    if (event.key === "+" || event.key === "=") orbit.dollyIn(ZOOM);
    else if (event.key === "-") orbit.dollyOut(ZOOM);
    else if (right === undefined) return;
    else if (event.shiftKey) orbit.pan(-right * SLIDE, up * SLIDE);
    else if (right) orbit.rotateLeft(-right * TURN);
    else orbit.rotateUp(up * TURN);
    event.preventDefault();
  });
  return orbit;
}
