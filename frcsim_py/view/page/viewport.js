// What the pages' 3D pictures share: drawing only on a change, and finding what is under the pointer.
import { Vector2 } from "./three/three.module.js";

// Returns a function that asks for one new picture. `afterwards` then gets its width and height.
// A picture that seldom changes is drawn this way, since the simulator shares this computer.
export function drawOnRequest(renderer, scene, camera, afterwards = () => {}) {
  let request = 0;
  const drawSoon = () => {
    request ||= requestAnimationFrame(() => {
      request = 0;
      const { clientWidth: width, clientHeight: height } = renderer.domElement;
      renderer.setPixelRatio(Math.min(devicePixelRatio, 2));
      renderer.setSize(width, height, false);
      camera.aspect = width / Math.max(height, 1);
      camera.updateProjectionMatrix();
      renderer.render(scene, camera);
      afterwards(width, height);
    });
  };
  new ResizeObserver(drawSoon).observe(renderer.domElement);
  return drawSoon;
}

// Where a pointer's event is, as a Raycaster wants it: from −1 to 1 across the canvas, and up it.
export const pointerOn = (canvas, { offsetX, offsetY }) =>
  new Vector2((2 * offsetX) / canvas.clientWidth - 1, 1 - (2 * offsetY) / canvas.clientHeight);
