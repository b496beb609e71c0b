// The hall around the field: light, carpet and stands. None of it is in the physics.

import * as THREE from "./three/three.module.js";
import { nameEnds } from "./badges.js";
import { box, mesh, paint, painted } from "./shapes.js";

function carpet(length, width, shade) {
  const map = painted(128, 128, (pen) => {
    for (let index = 0; index < 128 * 128; index++) {
      pen.fillStyle = `hsl(220 5% ${shade + Math.random() * 6}%)`;
      pen.fillRect(index % 128, index >> 7, 1, 1);
    }
  });
  map.wrapS = map.wrapT = THREE.RepeatWrapping;
  map.repeat.set(length / 1.5, width / 1.5);
  const floor = mesh(new THREE.PlaneGeometry(length, width), new THREE.MeshLambertMaterial({ map }));
  floor.castShadow = false;
  return floor;
}

function stands(length, width) {
  const group = new THREE.Group();
  const [step, seat] = [paint("#2b3342"), paint("#4a5873")];
  for (const side of [-1, 1]) {
    for (let row = 0; row < 9; row++) {
      const [y, height] = [side * (width / 2 + 4.5 + 0.8 * row), 0.4 * (row + 1)];
      group.add(box([length + 10, 0.8, height], step, [0, y, height / 2]));
      group.add(box([length + 10, 0.3, 0.05], seat, [0, y - side * 0.24, height + 0.03]));
    }
  }
  group.traverse((part) => (part.castShadow = part.receiveShadow = false));
  return group;
}

export function buildArena({ size: [length, width], boundary }) {
  const group = new THREE.Group();
  group.position.set(length / 2, width / 2, 0);
  const sun = new THREE.DirectionalLight("#fff6e8", 1.7);
  sun.position.set(-3.5, -5, 14);
  sun.castShadow = true;
  sun.shadow.mapSize.set(2048, 2048);
  Object.assign(sun.shadow, { bias: -0.0003, normalBias: 0.015, radius: 2.5 });
  const reach = Math.hypot(length, width) / 2 + 1;
  Object.assign(sun.shadow.camera, { left: -reach, right: reach, top: reach, bottom: -reach, far: 40 });
  const fill = new THREE.DirectionalLight("#dce8ff", 0.7);
  fill.position.set(6, 5, 5);
  const sky = new THREE.HemisphereLight("#eef3ff", "#8a8d95", 1.35);
  sky.position.set(-length / 2, -width / 2, 1); // its direction is from the world's origin
  group.add(sun, sun.target, fill, fill.target, sky);

  if (boundary === "none") {
    const grid = new THREE.GridHelper(200, 200, "#6a7280", "#6a7280").rotateX(Math.PI / 2);
    grid.position.set(-(length / 2) % 1, -(width / 2) % 1, 0.004);
    return group.add(carpet(200, 200, 36), grid);
  }
  const hall = mesh(new THREE.PlaneGeometry(200, 200), new THREE.MeshBasicMaterial({ color: "#202632" }), [0, 0, -0.03]);
  hall.castShadow = hall.receiveShadow = false;
  return group.add(carpet(length + 5, width + 1.2, 36), hall, stands(length, width), ...nameEnds(length, width));
}
