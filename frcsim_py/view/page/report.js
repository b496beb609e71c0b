// After a match: how it went, and the driver's progress.

import { byId, make, minutes, recall, remember } from "./dom.js";

const points = (match) => match.score[match.alliance].total;
const accuracy = ({ hits, shots }) => (shots ? `${Math.round((100 * hits) / shots)}%` : "–");
const meanCycle = ({ cycles }) => (cycles.length ? `${(cycles.reduce((a, b) => a + b) / cycles.length).toFixed(1)} s` : "–");
const withPartners = ({ partners }) => (partners ? ` with ${partners} partner${partners > 1 ? "s" : ""}` : "");
const day = ({ date }) => new Date(date).toLocaleDateString(undefined, { month: "short", day: "numeric" });
const hour = ({ date }) => new Date(date).toLocaleTimeString(undefined, { timeStyle: "short" });

function table(headings, rows) {
  const line = (tag, cells) => make("tr", {}, ...cells.map((cell) => make(tag, {}, cell)));
  return make("table", {}, line("th", headings), ...rows.map((cells) => line("td", cells)));
}

function bars(totals) {
  const best = Math.max(1, ...totals);
  const bar = (total) => {
    const column = make("div", {}, make("span", {}, total));
    column.style.height = `${(100 * total) / best}%`;
    return column;
  };
  return make("div", { className: "bars" }, ...totals.map(bar));
}

// `earlier` are the points of the driver's matches before it with as many partners, and `problem` is why it wasn't kept.
function describe(match, periods) {
  const { alliance, driver, earlier, problem } = match;
  const other = match.score[alliance === "blue" ? "red" : "blue"].total;
  const isBest = !problem && earlier.length > 0 && points(match) > Math.max(...earlier);
  const figure = (value, label) => make("div", {}, make("b", {}, value), label);
  const names = periods.filter(({ mode }) => mode !== "pause").map(({ name }) => name);
  const hasParking = Object.values(match.score).some(({ parking }) => parking);
  const rows = Object.entries(match.score).map(([side, score]) => [
    side === "blue" ? "Blue" : "Red", ...names.map((name) => score.by_period[name] ?? 0), score.climb,
    ...(hasParking ? [score.parking] : []), score.foul_points, score.total,
  ]);
  const fouls = Object.values(match.score).flatMap((score) => score.fouls).sort((a, b) => a.time - b.time).map(
    ({ robot, rule, name, period, clock, points }) => [robot, `${rule} ${name}`, `${period} ${minutes(Math.ceil(clock))}`, points],
  );
  const progress = [make("h3", {}, "Your points, match by match"), bars([...earlier, points(match)].slice(-16))];
  return [
    make("h2", {}, `${points(match)} to ${other}${isBest ? ": your best yet" : ""}`),
    make("p", {}, `${driver || "No name"} on ${alliance}${withPartners(match)}, ${day(match)}, ${hour(match)}`),
    problem ? make("p", { className: "problem" }, `Not kept. ${problem}`) : "",
    make(
      "div",
      { className: "figures" },
      figure(meanCycle(match), `a cycle, over ${match.cycles.length}`),
      figure(accuracy(match), `${match.hits} of ${match.shots} shots`),
      figure(match.collisions, "hard collisions"),
      figure(match.brownouts, "brownouts"),
    ),
    ...(match.explanation.length ? [make("h3", {}, "Why pieces didn't score")] : []),
    ...match.explanation.map((text) => make("p", { className: "problem" }, text)),
    make("h3", {}, "Points by period"),
    table(["", ...names, "climb", ...(hasParking ? ["parking"] : []), "from fouls", "total"], rows),
    ...(fouls.length ? [make("h3", {}, "Fouls"), table(["robot", "foul", "when", "points"], fouls)] : []),
    make("h3", {}, "Cycle times"),
    match.cycles.map((seconds) => `${seconds.toFixed(1)} s`).join(" · ") || "None: collect and shoot twice to time one.",
    ...(problem ? [] : progress),
  ];
}

// The report is not modal, so the driver station beside it keeps working.
export class Reports {
  dialog = byId("report");
  offered = null; // the date of the report that the simulator last offered
  wasDriving = false;

  constructor(periods, playAgain) {
    Object.assign(this, { periods, playAgain });
    this.dialog.onclose = () => remember("closed report", this.offered, "sessionStorage");
    addEventListener("keydown", ({ key }) => key === "Escape" && this.dialog.close());
  }

  // A new report opens by itself, after a reload too. Any report makes way for driving.
  follow(state, { report, enabled }) {
    const isDriving = enabled || state.in_match;
    const [offered, setsOff] = [report?.date ?? null, isDriving && !this.wasDriving];
    const isNews = offered !== this.offered;
    Object.assign(this, { offered, wasDriving: isDriving });
    if (!report && (isNews || setsOff)) this.dialog.close();
    if (isNews && report && offered !== recall("closed report", null, "sessionStorage")) this.open(report);
  }

  open(match) {
    const again = make("button", { className: "primary", onclick: this.playAgain }, "Play again");
    const buttons = make("form", { className: "row", method: "dialog" }, again, make("button", { autofocus: true }, "Close"));
    const typing = document.activeElement === byId("driver");
    this.dialog.replaceChildren(make("article", { tabIndex: 0 }, ...describe(match, this.periods())), buttons);
    this.dialog.show();
    if (typing) byId("driver").focus();
  }

  showProgress(matches, notKept) {
    const totals = matches.map(points);
    const alike = ({ partners }, index) => matches.slice(0, index).filter((each) => each.partners === partners);
    const opener = (match, label) => make("button", { title: "Open its report", onclick: () => this.open(match) }, label);
    const rows = matches.map((match, index) => [
      opener({ ...match, earlier: alike(match, index).map(points) }, day(match)),
      points(match) + (match.partners ? ` (${match.partners + 1} robots)` : ""), meanCycle(match), accuracy(match), match.collisions,
    ]);
    const kept = [bars(totals.slice(-10)), table(["report", "points", "cycle", "accuracy", "crashes"], rows.toReversed())];
    const others = notKept.map((match) => make("p", { className: "problem" }, opener(match, hour(match)), ` Not kept. ${match.problem}`));
    const empty = make("p", {}, "Play a match to its end, and it will be listed here under your name.");
    byId("tab-progress").replaceChildren(...(matches.length ? kept : [empty]), ...others.toReversed());
  }
}
