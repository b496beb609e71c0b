// Moving a disabled robot to a new place: by dragging it, or by the Move button and the keys.

import * as THREE from "./three/three.module.js";
import { drawGhost } from "./chassis.js";
import { byId } from "./dom.js";
import { ARROWS } from "./orbit.js";
import { dispose } from "./shapes.js";
import { pointerOn } from "./viewport.js";

const FLOOR = new THREE.Plane(new THREE.Vector3(0, 0, 1));
const NOTCH = Math.PI / 12;
const STRIDE = 0.2; // m for each press of an arrow
const FINELY = 0.1; // of a stride or a notch, with Shift
const TURNS = { KeyQ: 1, KeyE: -1 };

export class Placing {
  caster = new THREE.Raycaster();
  marker = null; // where the robot would go
  grip = null; // in a drag, from the pointer to the marker

  constructor(stage, mayPlace, onPlace) {
    Object.assign(this, { stage, mayPlace, onPlace });
    // These listen first, so that the orbit camera doesn't take the same drag.
    const listen = (type, action) => stage.canvas.addEventListener(type, action, { capture: true, passive: false });
    listen("pointerdown", (event) => this.grab(event));
    listen("pointermove", (event) => this.drag(event));
    listen("wheel", (event) => this.roll(event));
    listen("pointerup", () => this.grip && this.putDown());
    listen("pointercancel", () => this.end());
    byId("move").onclick = () => {
      this.begin();
      byId("placing-keys").hidden = false;
      byId("move").focus();
    };
    byId("move").onblur = () => this.grip || this.end();
  }

  begin() {
    this.end();
    const { body, yaw, robot } = this.stage.robots[this.stage.own];
    this.marker = drawGhost(robot.size, "#ffd21f").rotateZ(yaw);
    this.marker.position.copy(body.position).setZ(0);
    this.stage.scene.add(this.marker);
  }

  putDown() {
    const { position, rotation } = this.marker;
    this.onPlace({ x: position.x, y: position.y, yaw: rotation.z });
    this.end();
  }

  end() {
    if (!this.marker) return;
    dispose(this.marker.removeFromParent());
    this.marker = this.grip = null;
    byId("placing-keys").hidden = true;
  }

  // The point of the floor under the pointer.
  cast(event) {
    const { canvas, cameras } = this.stage;
    this.caster.setFromCamera(pointerOn(canvas, event), cameras.camera);
    return this.caster.ray.intersectPlane(FLOOR, new THREE.Vector3());
  }

  isOverRobot(event) {
    return this.mayPlace() && this.cast(event) && this.caster.intersectObject(this.stage.robots[this.stage.own].body).length > 0;
  }

  grab(event) {
    if (event.button !== 0 || this.grip || !this.isOverRobot(event)) return;
    event.stopImmediatePropagation();
    this.stage.canvas.setPointerCapture(event.pointerId);
    this.begin();
    this.grip = this.marker.position.clone().sub(this.cast(event));
  }

  drag(event) {
    const { marker, grip } = this;
    this.stage.canvas.style.cursor = grip ? "grabbing" : this.isOverRobot(event) ? "grab" : "";
    const spot = grip && this.cast(event);
    if (spot && event.shiftKey) marker.rotation.z = Math.atan2(spot.y - marker.position.y, spot.x - marker.position.x);
    else if (spot) marker.position.copy(spot.add(grip));
  }

  roll(event) {
    if (!this.grip) return;
    event.preventDefault();
    event.stopImmediatePropagation();
    this.turn(-Math.sign(event.deltaY), NOTCH);
  }

  turn(way, notch) {
    this.marker.rotation.z = (Math.round(this.marker.rotation.z / notch) + way) * notch;
  }

  // Whether it took the key. An arrow moves the marker along the field's axis that is nearest its way on the screen.
  press({ code, key, shiftKey, repeat }) {
    if (!this.marker || this.grip) return false;
    const scale = shiftKey ? FINELY : 1;
    if (code in ARROWS) {
      const right = new THREE.Vector3(1, 0, 0).applyQuaternion(this.stage.cameras.camera.quaternion);
      const quarters = Math.round(Math.atan2(right.y, right.x) / (Math.PI / 2));
      const way = new THREE.Vector3(...ARROWS[code], 0).applyAxisAngle(FLOOR.normal, (quarters * Math.PI) / 2);
      this.marker.position.addScaledVector(way, scale * STRIDE);
    } else if (code in TURNS) this.turn(TURNS[code], scale * NOTCH);
    else if (key === "Escape") this.end();
    else if (key !== "Enter") return false;
    else if (!repeat) this.putDown();
    return true;
  }
}
