// Where the picture is seen from.

import * as THREE from "./three/three.module.js";
import { byId, highlight, make, recall, remember } from "./dom.js";
import { makeOrbit } from "./orbit.js";

const NAMES = { station0: "Station 1", station1: "Station 2", station2: "Station 3", chase: "Chase", orbit: "Orbit", top: "Top" };
const EYE = { behind: 0.55, height: 1.7 }; // m, from the driver station's wall and the floor
const Vector = THREE.Vector3;

export class Cameras {
  camera = new THREE.PerspectiveCamera(50, 1, 0.2, 150);
  gaze = new Vector();
  heading = 0;

  constructor(canvas) {
    this.camera.up.set(0, 0, 1);
    this.orbit = makeOrbit(this.camera, canvas, { maxPolarAngle: 1.53, minDistance: 1, maxDistance: 45, screenSpacePanning: false });
    for (const [view, label] of Object.entries(NAMES)) {
      const button = make("button", { onclick: () => this.choose(view), title: "V changes the camera" }, label);
      button.dataset.view = view;
      byId("cameras").append(button);
    }
    this.choose(recall("camera", "orbit"));
  }

  choose(view) {
    this.view = view in NAMES ? view : "orbit";
    this.isNew = true;
    this.orbit.enabled = this.view === "orbit";
    highlight("cameras", "view", this.view);
    remember("camera", this.view);
  }

  next() {
    const views = Object.keys(NAMES);
    this.choose(views[(views.indexOf(this.view) + 1) % views.length]);
  }

  // A driver who changes stations takes the camera along.
  followStation(number) {
    if (this.view.startsWith("station")) this.choose(`station${number - 1}`);
  }

  aim(position, target, degreesAcross) {
    const { camera } = this;
    camera.position.copy(position);
    camera.lookAt(target);
    const tangent = Math.tan(THREE.MathUtils.degToRad(degreesAcross / 2)) / Math.max(camera.aspect, 1);
    camera.fov = 2 * THREE.MathUtils.radToDeg(Math.atan(tangent));
    camera.updateProjectionMatrix();
  }

  update({ size: [length, width], stations, boundary }, robot, seconds) {
    const { alliance } = robot.robot;
    const [ahead, place] = [alliance === "blue" ? 1 : -1, robot.body.position];
    const middle = boundary === "none" ? place.clone().setZ(0) : new Vector(length / 2, width / 2, 0);
    const ease = this.isNew ? 1 : 1 - Math.exp(-4 * seconds);
    if (this.view === "orbit") {
      if (this.isNew) this.orbit.target.copy(middle).add(new Vector(-0.075 * ahead * length, 0, -0.4));
      const start = new Vector(-0.5 * ahead * length, -0.68 * ahead * length, 0.52 * length).add(middle);
      this.aim(this.isNew ? start : this.camera.position, this.orbit.target, 62);
      this.orbit.update();
    } else if (this.view === "top") {
      const across = Math.max(length + 1.6, (width + 3) * this.camera.aspect);
      const above = new Vector(0, -0.01 * ahead, across / 2 / Math.tan(Math.PI / 12)).add(middle);
      this.aim(above, middle, 30);
    } else if (this.view === "chase") {
      this.heading += ease * Math.atan2(Math.sin(robot.yaw - this.heading), Math.cos(robot.yaw - this.heading));
      const forwards = new Vector(Math.cos(this.heading), Math.sin(this.heading), 0);
      const behind = place.clone().addScaledVector(forwards, -2.4).setZ(place.z + 2.4);
      if (boundary !== "none") behind.x = THREE.MathUtils.clamp(behind.x, 0.25, length - 0.25); // inside the tall walls
      this.aim(behind, place.clone().addScaledVector(forwards, 1.2).setZ(place.z + 0.5), 84);
    } else {
      // The driver's head turns part of the way from downfield towards their robot.
      const eye = new Vector(...stations[alliance][this.view.at(-1)]).add(new Vector(-EYE.behind * ahead, 0, EYE.height));
      const toRobot = place.clone().sub(eye).normalize();
      this.gaze.lerp(middle.sub(eye).normalize().lerp(toRobot, 0.55), ease);
      this.aim(eye, eye.clone().add(this.gaze), 88);
    }
    this.isNew = false;
  }
}
