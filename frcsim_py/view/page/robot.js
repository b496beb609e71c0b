// One robot: its shapes or its glTF model, what it holds, its ghost, and its cameras' sight lines.

import * as THREE from "./three/three.module.js";
import { allianceBadge } from "./badges.js";
import { BUMPER, drawChassis, drawGhost, drawWheel } from "./chassis.js";
import { drawGripper, drawMechanism } from "./mechanisms.js";
import { METAL, drum, paint, solid, turn } from "./shapes.js";
import { Moment, readQuaternion } from "./timeline.js";

const GHOST_APART = 0.05; // m: a ghost that is nearer to the truth than this would only clutter it
const BADGE_ABOVE = 0.25; // m
const GRIPPER_WIDTH = 0.2; // m

function fillHopper(balls, robot, radius) {
  const fit = (span) => Math.max(1, Math.floor((span - 2 * BUMPER.depth - 0.04) / (2 * radius)));
  const [rows, columns] = robot.size.map(fit);
  const [layers, floor] = [Math.ceil(robot.capacity / (rows * columns)), robot.clearance + 0.06 + radius];
  const rise = Math.min(2 * radius, Math.max(0, robot.size[2] - floor) / Math.max(1, layers - 1));
  for (let index = 0; index < robot.capacity; index++) {
    const [column, row] = [index % columns, Math.floor(index / columns) % rows];
    const place = [(2 * row + 1 - rows) * radius, (2 * column + 1 - columns) * radius, floor + rise * Math.floor(index / (rows * columns))];
    balls.setMatrixAt(index, new THREE.Matrix4().makeTranslation(...place));
  }
  return balls;
}

export class Robot {
  group = new THREE.Group();
  body = new THREE.Group();
  sightLines = new THREE.LineSegments(new THREE.BufferGeometry(), new THREE.LineBasicMaterial({ color: "#5ce596" }));

  constructor(robot, field) {
    const { ball, kinds, tags } = field.scenery;
    this.robot = robot;
    this.tags = new Map(tags.map((tag) => [tag.id, tag.position]));
    this.links = new Map(robot.mechanisms.map(({ name }) => [name, new THREE.Group()]));
    this.wheels = robot.wheels.map(drawWheel);
    this.parts = [this.body, ...this.links.values(), ...this.wheels]; // in the order of a snapshot
    this.plain = drawChassis(robot);
    this.body.add(...this.plain);
    for (const mechanism of robot.mechanisms) this.addMechanism(mechanism);
    for (const gripper of robot.grippers ?? []) this.attach(gripper, drawGripper(gripper));
    this.signal = paint("#7a4510");
    const corner = robot.size.map((side) => BUMPER.depth + 0.03 - side / 2);
    this.body.add(drum(0.025, 0.05, this.signal, [corner[0], corner[1], robot.size[2] + 0.025]).rotateX(Math.PI / 2));
    this.held = ball && robot.capacity ? fillHopper(field.many(ball, robot.capacity), robot, kinds[ball].radius) : null;
    if (this.held) this.body.add(this.held);
    if (field.scenery.robots) this.body.add(allianceBadge(robot.alliance).translateZ(robot.size[2] + BADGE_ABOVE));
    this.ghost = drawGhost(robot.size, "#ffffff");
    this.sightLines.frustumCulled = false;
    this.group.add(...this.parts, this.ghost, this.sightLines);
  }

  addMechanism(mechanism) {
    const grips = this.robot.grippers?.some(({ roller }) => roller === mechanism.name);
    const { moving, fixed } = drawMechanism(mechanism, grips ? GRIPPER_WIDTH : this.robot.size[1]);
    if (mechanism.shape) moving.push(solid(mechanism.shape, paint(METAL)));
    this.attach(mechanism, fixed);
    this.links.get(mechanism.name).add(...moving);
    this.plain.push(...moving);
  }

  // Puts these parts where the model has a mechanism or a gripper on its mount.
  attach(item, parts) {
    const mount = this.robot.mechanisms.find(({ name }) => name === item.mount);
    const frame = new THREE.Group();
    frame.position.fromArray(item.position ?? [mount?.length ?? 0, 0, 0]);
    turn(frame, item.rotation);
    for (const part of parts) frame.add(part);
    (this.links.get(item.mount) ?? this.body).add(frame);
    this.plain.push(frame);
  }

  // `loaded` keeps the files, by their addresses, for the next robot.
  async loadFiles(loaded = new Map()) {
    const { files = [] } = this.robot;
    if (!files.length) return;
    const { GLTFLoader } = await import("./three/GLTFLoader.js");
    for (const { url } of files) if (!loaded.has(url)) loaded.set(url, new GLTFLoader().loadAsync(url));
    const scenes = await Promise.all(files.map(async ({ url }) => (await loaded.get(url)).scene.clone()));
    this.place(new Moment(this.robot.start), 0);
    files.forEach(({ mount, position, orientation }, index) => {
      const scene = scenes[index];
      scene.position.fromArray(position);
      readQuaternion(scene.quaternion, orientation);
      scene.traverse((node) => (node.castShadow = node.receiveShadow = true));
      (this.links.get(mount) ?? this.body).add(scene);
    });
    if (this.robot.look.model) this.handOver(scenes[0]);
    for (const part of [...this.plain, ...this.wheels]) part.visible = false;
  }

  // A lone file shows the robot as it starts, so its nodes are handed to the mechanisms in that pose.
  handOver(scene) {
    const find = (name) => scene.getObjectByName(THREE.PropertyBinding.sanitizeNodeName(name));
    const pairs = [...this.links].map(([name, link]) => [link, find(name)]);
    for (const [link, node] of pairs) if (node) link.attach(node);
  }

  place(moment, at) {
    this.parts.forEach((part, index) => moment.pose(at + 7 * index, part));
  }

  get yaw() {
    const ahead = new THREE.Vector3(1, 0, 0).applyQuaternion(this.body.quaternion);
    return Math.atan2(ahead.y, ahead.x);
  }

  showStatus({ mode, held, ghost, cameras = [] }, shown, now) {
    if (this.held) this.held.count = held;
    this.signal.emissive.set(mode === "disabled" || now % 400 < 200 ? "#ff8a00" : "#000");
    this.ghost.visible = Boolean(ghost && shown.ghost);
    if (this.ghost.visible) {
      const [x, y, yaw] = ghost;
      this.ghost.position.set(x, y, this.body.position.z);
      this.ghost.rotation.z = yaw;
      const turned = Math.abs(Math.sin((yaw - this.yaw) / 2)) * this.robot.size[0];
      this.ghost.visible = this.ghost.position.distanceTo(this.body.position) + turned > GHOST_APART;
    }
    const ends = (shown.tags ? cameras : []).flatMap(({ position, seen }) => seen.flatMap((id) => [...position, ...this.tags.get(id)]));
    this.sightLines.geometry.dispose();
    this.sightLines.geometry.setAttribute("position", new THREE.Float32BufferAttribute(ends, 3));
  }
}
