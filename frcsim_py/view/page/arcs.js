// The arc of each recent shot, a cross where one that missed came down, and how far the latest missed.

import * as THREE from "./three/three.module.js";
import { byId, setText } from "./dom.js";

const MOST_ARCS = 24; // as the simulator sends
const PIECES = 20; // straight ones in each arc
const THICKNESS = 0.014; // m: the radius
const CROSS = 0.14; // m from its middle to a tip
const COLORS = { flying: "#f2f2f2", scored: "#35e06f", inactive: "#ffc21f", landed: "#f2f2f2" };
const MISSED = "#ff4d3d";
const MEASURED = ["short", "long", "wide", "low"];
const UP = new THREE.Vector3(0, 1, 0);

const isMiss = ({ result }) => !(result in COLORS);

function describe(shots) {
  const shot = shots.findLast(({ result }) => result !== "flying");
  if (!shot || !isMiss(shot)) return "";
  return `Last shot: ${MEASURED.includes(shot.result) ? `${shot.miss.toFixed(1)} m ` : ""}${shot.result}`;
}

// WebGL's lines are one pixel wide, so every stroke is an instance of one thin rod.
export class Arcs {
  rods = new THREE.InstancedMesh(new THREE.CylinderGeometry(1, 1, 1, 5, 1, true), new THREE.MeshBasicMaterial(), MOST_ARCS * (PIECES + 2));
  rod = new THREE.Object3D();
  color = new THREE.Color();

  constructor() {
    this.rods.setColorAt(0, this.color); // so that its shader is compiled with the rest, not at the first shot
    Object.assign(this.rods, { count: 0, frustumCulled: false });
  }

  stroke(from, to, thickness) {
    const { rod, rods } = this;
    rod.position.subVectors(to, from);
    rod.scale.set(thickness, rod.position.length(), thickness);
    rod.quaternion.setFromUnitVectors(UP, rod.position.normalize());
    rod.position.lerpVectors(from, to, 0.5);
    rod.updateMatrix();
    rods.setColorAt(rods.count, this.color);
    rods.setMatrixAt(rods.count++, rod.matrix);
  }

  add(shot) {
    const controls = [0, 3, 6, 9].map((at) => new THREE.Vector3().fromArray(shot.curve, at).divideScalar(100));
    const points = new THREE.CubicBezierCurve3(...controls).getPoints(PIECES);
    this.color.set(COLORS[shot.result] ?? MISSED);
    const stride = shot.result === "inactive" ? 2 : 1; // dashed, so that it differs from a score in more than colour
    for (let index = 0; index < PIECES; index += stride) this.stroke(points[index], points[index + 1], THICKNESS);
    if (!isMiss(shot)) return;
    for (const side of [-1, 1]) {
      const arm = new THREE.Vector3(CROSS, side * CROSS, 0);
      this.stroke(controls[3].clone().sub(arm), controls[3].clone().add(arm), 2 * THICKNESS);
    }
  }

  // A recording from before there were arcs has no shots.
  update(status) {
    const shots = (byId("show-shots").checked && status.shots) || [];
    if (shots === this.shown) return;
    this.shown = shots;
    this.rods.count = 0;
    for (const shot of shots.slice(-MOST_ARCS)) this.add(shot);
    this.rods.instanceMatrix.needsUpdate = this.rods.instanceColor.needsUpdate = true;
    setText("last-shot", describe(shots));
  }
}
