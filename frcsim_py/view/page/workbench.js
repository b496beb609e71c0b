// The robot alone on a grid, with a label on each part and a slider for each joint.

import * as THREE from "./three/three.module.js";
import { drawBadge } from "./badges.js";
import { byId, make, setText } from "./dom.js";
import { arrow, drawJoint, drawMarker } from "./markers.js";
import { makeOrbit } from "./orbit.js";
import { Robot } from "./robot.js";
import { dispose } from "./shapes.js";
import { Moment } from "./timeline.js";
import { drawOnRequest } from "./viewport.js";

const VIEWS = { Corner: [1.5, -1.9, 1.2], Side: [0, -2.7, 0.01], Front: [2.7, 0, 0.01], Top: [0, -0.01, 2.7] };
const TALL = 1.1; // m: a robot that is higher is seen from further off
const NO_FIELD = { scenery: { tags: [] } };
const LABEL = { height: 25, top: 24, bottom: 70 }; // px

export class Workbench {
  scene = new THREE.Scene();
  camera = new THREE.PerspectiveCamera(40, 1, 0.05, 50);
  posed = new Map(); // by a joint's name: where its slider was left
  loaded = new Map(); // the CAD files, which no change here alters
  labels = [];

  constructor(onChoose) {
    const canvas = byId("canvas");
    this.onChoose = onChoose;
    this.renderer = new THREE.WebGLRenderer({ canvas, antialias: true });
    this.scene.background = new THREE.Color("#141923");
    const sun = new THREE.DirectionalLight("#fff6e8", 1.7);
    sun.position.set(2, -3, 5);
    const grid = new THREE.GridHelper(3, 30, "#4a5468", "#2a3242").rotateX(Math.PI / 2);
    const axes = [arrow(1.1, "#ff6b73"), arrow(1.1, "#2fc46e", new THREE.Vector3(0, 1, 0))];
    axes.push(drawBadge("x", "#b3323a").translateX(1).translateZ(0.1), drawBadge("y", "#17783f").translateY(1).translateZ(0.1));
    this.scene.add(sun, new THREE.AmbientLight("#eef3ff", 1.3), grid, ...axes);
    this.camera.up.set(0, 0, 1);
    this.drawSoon = drawOnRequest(this.renderer, this.scene, this.camera, (width, height) => this.placeLabels(width, height));
    this.orbit = makeOrbit(this.camera, canvas, { minDistance: 0.3, maxDistance: 12 });
    this.orbit.addEventListener("change", () => this.drawSoon());
    byId("views").append(...Object.keys(VIEWS).map((name) => make("button", { onclick: () => this.look(name) }, name)));
    byId("cad").onchange = () => this.show(...this.shown);
    this.look("Corner");
  }

  look(name) {
    const top = this.robot ? new THREE.Box3().setFromObject(this.robot.body).max.z : 0;
    const scale = Math.max(1, top / TALL);
    this.orbit.target.set(0, 0, Math.max(0.35, top / 2 - 0.2));
    this.camera.position.fromArray(VIEWS[name]).multiplyScalar(scale).add(this.orbit.target);
    this.orbit.update();
  }

  async show(answer, isMarked) {
    const shown = (this.shown = [answer, isMarked]);
    const robot = new Robot(answer.robot, NO_FIELD);
    robot.ghost.visible = false;
    robot.place(new Moment(answer.robot.start), 0);
    byId("cad-choice").hidden = !answer.robot.files?.length;
    if (byId("cad").checked) await robot.loadFiles(this.loaded).catch((error) => setText("legend", `The CAD can't be drawn: ${error.message}`));
    if (shown !== this.shown) return;
    const frame = (name) => robot.links.get(name) ?? robot.body;
    const labelled = (parent, object, text, table) => {
      const button = make("button", { onclick: () => this.onChoose(table) }, text);
      button.classList.toggle("marked", isMarked(table));
      parent.add(object);
      return { object, button, line: document.createElementNS("http://www.w3.org/2000/svg", "line") };
    };
    for (const { name, mount } of answer.joints) frame(mount).attach(frame(name));
    this.labels = [
      ...answer.joints.map((joint) => labelled(frame(joint.name), drawJoint(joint), joint.name, joint.table)),
      ...answer.markers.map((marker) => labelled(frame(marker.mount), drawMarker(marker), marker.label, marker.table)),
    ];
    byId("labels").replaceChildren(...this.labels.map(({ button }) => button));
    byId("leaders").replaceChildren(...this.labels.map(({ line }) => line));
    byId("sliders").replaceChildren(...answer.joints.filter(({ spins }) => !spins).map((joint) => this.slider(joint, frame(joint.name))));
    const old = this.robot;
    this.scene.add((this.robot = robot).group);
    if (old) dispose(old.group.removeFromParent());
    else this.look("Corner");
    this.drawSoon();
  }

  slider({ name, axis, slides, start, range: [min, max] }, link) {
    const [along, position, quaternion] = [new THREE.Vector3(...axis), link.position.clone(), link.quaternion.clone()];
    const [input, reading] = [make("input", { type: "range", min, max, step: "any" }), make("span")];
    const move = () => {
      const value = input.valueAsNumber;
      link.position.copy(position);
      link.quaternion.copy(quaternion);
      link[slides ? "translateOnAxis" : "rotateOnAxis"](along, value - start);
      reading.textContent = slides ? `${value.toFixed(2)} m` : `${Math.round(THREE.MathUtils.radToDeg(value))}°`;
      this.drawSoon();
    };
    input.value = this.posed.get(name) ?? start;
    input.oninput = () => this.posed.set(name, input.valueAsNumber) && move();
    move();
    return make("label", {}, make("span", {}, name), input, reading);
  }

  // In a column at each side, in their parts' order, so that none hides another or the robot.
  placeLabels(width, height) {
    const spots = this.labels.map((label) => {
      const { x, y } = label.object.getWorldPosition(new THREE.Vector3()).project(this.camera);
      return { ...label, x: ((1 + x) * width) / 2, y: ((1 - y) * height) / 2 };
    });
    const left = spots.sort((one, other) => one.x - other.x).splice(0, Math.floor(spots.length / 2));
    for (const column of [left, spots]) {
      let next = LABEL.top;
      column.sort((one, other) => one.y - other.y).forEach(({ button, line, x, y }, index) => {
        const lowest = height - LABEL.bottom - (column.length - index) * LABEL.height;
        const top = Math.max(next, Math.min(y - 2 * LABEL.height, lowest));
        next = top + LABEL.height;
        button.classList.toggle("left", column === left);
        button.classList.toggle("right", column !== left);
        button.style.top = `${top}px`;
        const ends = { x1: button.offsetLeft + (column === left ? button.offsetWidth : 0), y1: top + button.offsetHeight / 2, x2: x, y2: y };
        for (const [key, value] of Object.entries(ends)) line.setAttribute(key, value);
      });
    }
  }
}
