// The driver station beside the picture.

import { byId, highlight, make, menu, recall, remember, setText } from "./dom.js";
import { wasTabbedTo } from "./focus.js";

const ACTIONS = "#modes button, #enable, #disable, #stop, #match, #reset, #restart, #move, #place, #defender, #fill, #choosers select";
const capital = (word) => word[0].toUpperCase() + word.slice(1);

function describe({ phase, countdown, in_match: inMatch }, seat, isStalled) {
  if (phase !== "running") return phase === "failed" ? ["No robot code", "fault"] : ["Starting the code…", ""];
  if (isStalled) return ["The code is not answering", "fault"];
  if (seat.stopped) return ["Emergency stopped: reset", "fault"];
  if (seat.real_station === false) return ["Waiting for the Driver Station", ""];
  if (inMatch) return seat.enabled ? [countdown ? "Get ready" : "In a match", "enabled"] : ["Disabled in a match", "fault"];
  return [`${seat.mode === "test" ? seat.test_mode : capital(seat.mode)} ${seat.enabled ? "enabled" : "disabled"}`, seat.enabled ? "enabled" : ""];
}

export class Station {
  seat = null;
  isStalled = false;
  mode = "teleop"; // the one that Enable will ask for
  enabledIn = null; // the mode in which the latest state had the robot enabled

  constructor(link) {
    this.link = link;
    for (const type of ["disable", "stop", "match", "reset", "restart", "defender"]) byId(type).onclick = () => link.send(type);
    byId("enable").onclick = () => this.enable();
    for (const button of byId("modes").children) button.onclick = () => this.select(button.dataset.mode);
    for (const button of byId("tabs").children) button.onclick = () => this.openTab(button.dataset.tab);
    byId("place").onchange = () => {
      const [alliance, number] = byId("place").value.split(" ");
      link.send("station", { alliance, number: Number(number) });
    };
    byId("fill").onchange = () => link.send("fill", { skill: byId("fill").value || null });
    byId("driver").oninput = () => {
      for (const storage of ["sessionStorage", "localStorage"]) remember(this.nameKey, byId("driver").value, storage);
      this.introduce();
    };
    // A list that kept the focus after a click would take a stray key for a choice.
    byId("station").addEventListener("change", ({ target }) => target.matches("select") && !wasTabbedTo(target) && target.blur());
    this.openTab("controls");
  }

  // Two drivers may share one browser, so each robot has its own name, and a tab keeps the one typed in it.
  begin(seat) {
    byId("station").hidden = true;
    if (seat === null) return;
    this.nameKey = seat ? `driver ${seat + 1}` : "driver";
    byId("driver").value = recall(this.nameKey, recall(this.nameKey, ""), "sessionStorage");
    this.introduce();
  }

  introduce() {
    this.link.send("driver", { name: byId("driver").value });
  }

  enable() {
    this.link.send("enable", { mode: this.mode });
  }

  // As on the real one, changing the mode disables the robot.
  select(mode) {
    if (mode !== this.mode) this.link.send("disable");
    this.mode = mode;
    highlight("modes", "mode", mode);
  }

  openTab(name) {
    highlight("tabs", "tab", name);
    for (const { dataset } of byId("tabs").children) byId(`tab-${dataset.tab}`).hidden = dataset.tab !== name;
    byId("tab-console").scrollTop = byId("tab-console").scrollHeight;
  }

  get mayPlace() {
    return this.state?.phase === "running" && !this.state.in_match && this.seat?.enabled === false;
  }

  // Whether the robot is enabled, or a match is about to enable it.
  get isDriving() {
    return Boolean(this.seat?.enabled || this.state?.match_is_due);
  }

  // Whether the robot is disabled, with no match to enable it.
  get isIdle() {
    return !this.seat?.enabled && !this.state?.in_match && !this.state?.match_is_due;
  }

  showState(text, look) {
    setText("state", text);
    byId("state").className = look;
  }

  // What the simulator last said may no longer be true.
  showLost() {
    this.state = this.seat = null;
    this.showState("Not connected", "fault");
    setText("notice", "");
    for (const control of byId("station").querySelectorAll(ACTIONS)) control.disabled = true;
  }

  setStalled(isStalled) {
    if (isStalled === this.isStalled) return;
    this.isStalled = isStalled;
    if (this.seat) this.showState(...describe(this.state, this.seat, isStalled));
  }

  show(state, seat, hasMatch) {
    if (state.phase === "failed" && this.state?.phase !== "failed") this.openTab("console");
    Object.assign(this, { state, seat });
    byId("station").hidden = false;
    this.showState(...describe(state, seat, this.isStalled));
    setText("project", seat.project);
    setText("notice", seat.notice);
    const testMode = byId("modes").querySelector('[data-mode="test"]');
    if (testMode.textContent !== seat.test_mode) testMode.textContent = seat.test_mode;
    byId("driver").placeholder = seat.default_name || "Your name";
    const [isRunning, isReal] = [state.phase === "running", seat.real_station !== null];
    // Only news counts, since a state that was on its way would undo a click on another mode.
    const enabledIn = seat.enabled && !state.in_match ? seat.mode : null;
    if (isReal || (enabledIn && enabledIn !== this.enabledIn)) this.mode = seat.mode;
    this.enabledIn = enabledIn;
    highlight("modes", "mode", state.in_match ? null : this.mode);
    for (const button of byId("modes").children) button.disabled = isReal || state.in_match;
    for (const id of ["stop", "reset", "restart", "defender", "fill"]) byId(id).disabled = false;
    if (seat.enabled && document.activeElement === byId("enable")) byId("disable").focus(); // or the focus would be lost
    byId("enable").disabled = isReal || !isRunning || seat.enabled || seat.stopped;
    byId("disable").disabled = byId("place").disabled = isReal;
    byId("move").disabled = !this.mayPlace;
    byId("match").disabled = !isRunning || !hasMatch;
    byId("place").value = `${seat.alliance} ${seat.station}`;
    byId("defender").checked = seat.defender;
    byId("fill").value = state.fill ?? "";
    if (state.phase !== "starting") this.showChoosers(seat.choosers);
    for (const select of byId("choosers").querySelectorAll("select")) select.disabled = !isRunning || !seat.may_choose;
  }

  // The lists are built again only when their options change, since that closes an open one.
  showChoosers(choosers) {
    const offered = JSON.stringify(choosers.map(({ table, options }) => [table, options]));
    if (offered !== this.offered) {
      const rows = choosers.map(({ table, options }) => {
        const choose = (option) => this.link.send("choose", { table, option });
        const select = menu(options.map((option) => [option, option]), null, choose);
        return make("label", { className: "row" }, make("span", {}, table.split("/").at(-1)), select);
      });
      byId("choosers").replaceChildren(...rows);
    }
    this.offered = offered;
    byId("choosers").querySelectorAll("select").forEach((select, index) => {
      select.selectedIndex = choosers[index].options.indexOf(choosers[index].active);
    });
  }

  showConsole(lines, warnings) {
    const tab = byId("tab-console");
    const isAtEnd = tab.scrollHeight - tab.scrollTop - tab.clientHeight < 30;
    setText("console", lines.join("\n"));
    if (isAtEnd) tab.scrollTop = tab.scrollHeight;
    setText("warnings", warnings.join("\n\n"));
  }
}
