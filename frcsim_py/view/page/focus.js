// Working the page's controls with the keyboard alone.

let isTabbing = false;
addEventListener("keydown", ({ key }) => (isTabbing ||= key === "Tab"), { capture: true });
addEventListener("pointerdown", () => (isTabbing = false), { capture: true });

// A click also leaves the focus on a control, but then the keys are still meant for the robot.
export const wasTabbedTo = (element) => isTabbing && element !== document.body;

// Browsers tick a box and open a list with the space bar, which is the emergency stop here. So Enter does it.
export function activate(event) {
  const { target } = event;
  if (!target.matches('select, [type="checkbox"]')) return;
  event.preventDefault();
  if (target.matches("select")) target.showPicker();
  else target.click();
}
