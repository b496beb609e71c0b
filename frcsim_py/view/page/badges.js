// Letters in the picture, which say what a colour says to those who can't tell the colours apart.

import * as THREE from "./three/three.module.js";
import { ALLIANCE, mesh, painted } from "./shapes.js";

const OUTLINES = { round: "M4,32a28,28 0 1,0 56,0a28,28 0 1,0 -56,0", diamond: "M32,2L62,32L32,62L2,32Z" };
const PIXELS = 26; // across a badge

// It faces the camera, and is the same size from any distance.
export function drawBadge(letter, color, outline = "round") {
  const map = painted(64, 64, (pen) => {
    const [fill, ink] = outline === "round" ? [color, "#fff"] : ["#fff", color];
    Object.assign(pen, { fillStyle: fill, strokeStyle: ink, lineWidth: 4, font: "bold 36px sans-serif" });
    pen.fill(new Path2D(OUTLINES[outline]));
    pen.stroke(new Path2D(OUTLINES[outline]));
    pen.fillStyle = ink;
    pen.fillText(letter, 32, 35);
  });
  const badge = new THREE.Sprite(new THREE.SpriteMaterial({ map, sizeAttenuation: false, fog: false }));
  badge.raycast = () => {};
  badge.onBeforeRender = ({ domElement }, _, { fov }) => {
    badge.scale.setScalar((2 * Math.tan(THREE.MathUtils.degToRad(fov / 2)) * PIXELS) / domElement.clientHeight);
    badge.updateMatrixWorld();
  };
  return badge;
}

// Blue's is a dark disc and red's is a light diamond, here and on the scoreboard.
export function allianceBadge(alliance) {
  const badge = drawBadge(alliance[0].toUpperCase(), ALLIANCE[alliance], alliance === "red" ? "diamond" : "round");
  badge.center.set(0.5, -0.2);
  return badge;
}

// Each alliance's name, on the carpet outside both of its corners. The places are from the field's centre.
export function nameEnds(length, width) {
  return Object.entries({ blue: -1, red: 1 }).flatMap(([alliance, end]) => {
    const map = painted(256, 64, (pen) => {
      Object.assign(pen, { fillStyle: ALLIANCE[alliance], font: "bold 56px sans-serif" }).fillRect(0, 0, 256, 64);
      pen.fillStyle = "#fff";
      pen.fillText(alliance.toUpperCase(), 128, 36);
    });
    return [-1, 1].map((side) => {
      const place = [end * (length / 2 - 0.9), side * (width / 2 + 0.36), 0.005];
      const name = mesh(new THREE.PlaneGeometry(1.8, 0.45), new THREE.MeshBasicMaterial({ map }), place);
      return name.rotateZ(side > 0 ? Math.PI : 0);
    });
  });
}
