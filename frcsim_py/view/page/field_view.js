// The page of `frcsim field view`: a field with no robots, its goals, and what is wrong with it.

import * as THREE from "./three/three.module.js";
import { buildArena } from "./arena.js";
import { byId, make, setText } from "./dom.js";
import { Field } from "./field.js";
import { Link } from "./link.js";
import { makeOrbit } from "./orbit.js";
import { ALLIANCE, dispose, mesh, outline, paint, solid } from "./shapes.js";
import { Moment, decode } from "./timeline.js";
import { drawOnRequest, pointerOn } from "./viewport.js";

// The camera's place, in lengths of the field from its centre.
const VIEWS = { Side: [0, -0.8, 0.65], Top: [0, -0.001, 1.1], Blue: [0.12, -0.12, 0.3], Red: [-0.12, 0.12, 0.3] };
const CLICK = 4; // px: a pointer that moved further was turning the view
const SAME_PLACE = 0.15; // m between a point on the model and one on its solid
const NEAR = 3; // m from a place that the camera is sent to

const canvas = byId("canvas");
const renderer = new THREE.WebGLRenderer({ canvas, antialias: true });
const scene = Object.assign(new THREE.Scene(), { background: new THREE.Color("#141923") });
const camera = new THREE.PerspectiveCamera(45, 1, 0.1, 150);
camera.up.set(0, 0, 1);
const orbit = makeOrbit(camera, canvas, { minDistance: 0.3, maxDistance: 60, zoomToCursor: true });
const pin = marker([0, 0, -9], "#fff", 0.025);
const drawSoon = drawOnRequest(renderer, scene, camera);
let [root, field, pressed] = [];

// It shows through whatever is in front of it.
function marker(place, color, radius) {
  const material = new THREE.MeshBasicMaterial({ color, depthTest: false, transparent: true });
  return Object.assign(mesh(new THREE.SphereGeometry(radius), material, place), { renderOrder: 2 });
}

function drawGuide(guide) {
  const color = ALLIANCE[guide.alliance];
  if (guide.velocity) {
    const way = new THREE.Vector3(...guide.velocity);
    const arrow = new THREE.ArrowHelper(way.length() ? way.normalize() : way.set(0, 0, -1), undefined, 0.4, color);
    return marker(guide.position, color, 0.03).add(arrow);
  }
  const box = solid(guide, paint(color, 0.3));
  const edges = outline(box.geometry, color, 1);
  edges.material.depthTest = false;
  return box.add(Object.assign(edges, { renderOrder: 2 }));
}

function look(name) {
  const [length, width] = field.scenery.size;
  orbit.target.set(length / 2, width / 2, 0);
  camera.position.fromArray(VIEWS[name]).multiplyScalar(length).add(orbit.target);
  orbit.target.x = { Blue: length / 8, Red: (7 * length) / 8 }[name] ?? orbit.target.x;
  orbit.update();
}

// From the side of the field's centre, where nothing large is in the way.
function lookAt(place) {
  const [length, width] = field.scenery.size;
  orbit.target.fromArray(place);
  camera.position.set(length / 2, width / 2, place[2] + length / 4).sub(orbit.target).setLength(NEAR).add(orbit.target);
  orbit.update();
}

function showChoice() {
  if (field.model) field.model.visible = byId("cad").checked;
  field.modelled.visible = byId("solids").checked || !field.model;
  drawSoon();
}

async function build(scenery) {
  const [old, built] = [root, new Field(scenery)];
  const marks = [...scenery.guides.map(drawGuide), ...scenery.clashes.map(({ place }) => marker(place, "#ffd21f", 0.07))];
  [root, field] = [new THREE.Group().add(buildArena(scenery), built.group, ...marks), built];
  for (const part of built.modelled.children) part.add(outline(part.geometry, "#2fc46e", 0.9));
  scene.add(root, pin);
  if (old) dispose(old.removeFromParent());
  else look("Side");
  const places = new Map(scenery.clashes.map(({ text, place }) => [text, place]));
  const rows = scenery.warnings.map((text) => make("button", { disabled: !places.has(text), onclick: () => lookAt(places.get(text)) }, text));
  byId("problems").replaceChildren(...(rows.length ? rows : ["Nothing is inside a solid."]));
  const pieces = scenery.ball_count + scenery.bodies.length;
  setText("counts", `${pieces} pieces, ${scenery.tags.length} tags`);
  await built.loadModel().catch((error) => setText("error", `The model can't be drawn (${error.message}).`));
  byId("cad-choice").hidden = !field.model;
  showChoice();
}

function pick(event) {
  const ray = new THREE.Raycaster();
  ray.setFromCamera(pointerOn(canvas, event), camera);
  const hitsOn = (objects) => ray.intersectObjects(objects).filter(({ object }) => object.isMesh && object !== field.axes);
  const [hit] = hitsOn(field.group.children.filter(({ visible }) => visible));
  const floor = ray.ray.intersectPlane(new THREE.Plane(camera.up), new THREE.Vector3());
  const point = hit?.point ?? floor;
  if (!point) return null;
  const isThere = (other) => other.object.userData.solid && other.point.distanceTo(point) < SAME_PLACE;
  const name = hitsOn(field.group.children).find(isThere)?.object.userData.solid;
  const numbers = point.toArray().map((value) => (Math.round(value * 1000) / 1000 + 0).toFixed(3));
  setText("picked", `position = [${numbers.join(", ")}]${name ? `\nThe solid here is "${name}".` : ""}`);
  pin.position.copy(point);
  drawSoon();
  return point;
}

canvas.onpointerdown = (event) => (pressed = event);
canvas.onclick = (event) => field && Math.hypot(event.x - pressed.x, event.y - pressed.y) < CLICK && pick(event);
canvas.ondblclick = (event) => {
  const point = field && pick(event);
  if (point) lookAt(point.toArray());
};
canvas.onkeydown = ({ key }) => key === "Enter" && field && pick({ offsetX: canvas.clientWidth / 2, offsetY: canvas.clientHeight / 2 });
byId("cad").onchange = byId("solids").onchange = showChoice;
byId("views").append(...Object.keys(VIEWS).map((name) => make("button", { onclick: () => field && look(name) }, name)));
orbit.addEventListener("change", drawSoon);
new Link({
  scenery: build,
  snapshot(buffer) {
    const { status, numbers } = decode(buffer);
    field.update(new Moment(numbers), 0, status);
    drawSoon();
  },
  file({ name, error }) {
    setText("file", name);
    setText("error", error);
  },
  lost: (reason) => setText("error", reason ?? ""),
});
