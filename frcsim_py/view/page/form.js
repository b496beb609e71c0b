// The model's keys as rows of boxes, and what has been typed in them.

import { byId, make, menu, setText } from "./dom.js";

// A lone table stands for a list of one, so ["intake"] is ["intake", 0].
const tableKey = (address) => JSON.stringify(address.at(-1) === 0 ? address.slice(0, -1) : address);

export class Form {
  tables = new Map(); // by key: its section, its figure, and its rows by their keys
  typed = new Map(); // by a box's name: its address, and its text, or null if it was only checked

  constructor(onChange) {
    this.onChange = onChange;
  }

  get isBuilt() {
    return this.tables.size > 0;
  }

  get changes() {
    return [...this.typed.values()];
  }

  // Boxes go by names, which outlast a table's move. Returns those of the changes that have no box now.
  build({ tables, version }, keepsChanges) {
    [this.earlier, this.typed, this.version] = [keepsChanges ? this.typed : new Map(), new Map(), version];
    const shown = tables.filter(({ rows, absent }) => rows.length + absent.length);
    this.tables = new Map(shown.map((table) => [tableKey(table.address), this.drawTable(table)]));
    byId("tables").replaceChildren(...[...this.tables.values()].map(({ section }) => section));
    return [...this.earlier].filter(([name]) => !this.typed.has(name)).map(([name, { text }]) => `${name} = ${text ?? "checked"}`);
  }

  drawTable(table) {
    const nameOf = ({ address }) => `${table.title} ${address.slice(table.address.length).join(".")}`;
    const [figure, rows] = [make("small", { className: "figure" }), new Map()];
    const section = make("section", { tabIndex: -1 }, make("h2", {}, table.title), make("small", {}, table.comment), figure);
    const offered = table.absent.map(({ key }) => [key, key]);
    const more = menu([["", "Add a key…"], ...offered], "", (key) => {
      add(table.absent.find((row) => row.key === key)).querySelector("input").focus();
      more.value = "";
    });
    const add = (row) => {
      if (!rows.has(row.key)) rows.set(row.key, section.insertBefore(this.drawRow(row, nameOf), more));
      return rows.get(row.key);
    };
    section.append(more);
    more.hidden = !offered.length;
    [...table.rows, ...table.absent.filter(({ boxes }) => this.earlier.has(nameOf(boxes[0])))].forEach(add);
    return { section, figure, rows };
  }

  drawRow({ key, meaning, comment, boxes, default: usual }, nameOf) {
    const element = make("div", { className: "entry" });
    const set = (box, text) => {
      if (text === box.text) this.typed.delete(nameOf(box));
      else this.typed.set(nameOf(box), { address: box.address, text });
      element.classList.toggle("changed", boxes.some((each) => this.typed.has(nameOf(each))));
    };
    const inputs = boxes.map((box) => {
      const earlier = this.earlier.get(nameOf(box));
      const text = earlier?.text ?? box.text;
      const kind = box.is_switch ? { type: "checkbox", checked: text === "true" } : { type: "text", value: text, maxLength: 300 };
      const input = make("input", { ...kind, ariaLabel: nameOf(box), placeholder: usual ?? "", spellcheck: false });
      input.oninput = () => {
        set(box, box.is_switch ? String(input.checked) : input.value);
        this.onChange();
      };
      if (earlier) set(box, earlier.text);
      return make("label", { className: box.label && "named" }, box.label, input);
    });
    const check = make("button", { title: "The value is right: take its mark away" }, "It's right");
    check.onclick = () => {
      if (!this.typed.has(nameOf(boxes[0]))) set(boxes[0], null);
      this.onChange();
    };
    const remark = make("small", {}, comment ?? meaning, check);
    element.append(make("span", { title: meaning }, key), make("div", { className: "boxes" }, ...inputs), remark);
    return element;
  }

  // Marks and figures follow the changes, while the boxes stay as they are being typed in.
  annotate({ tables, figures }) {
    for (const { address, rows } of tables) {
      const shown = this.tables.get(tableKey(address))?.rows;
      for (const { key, marks } of rows) shown?.get(key)?.classList.toggle("marked", marks.length > 0);
    }
    for (const { table, text } of figures) this.tables.get(tableKey(table))?.figure.replaceChildren(text);
    setText("count", `(${byId("tables").querySelectorAll(".marked").length})`);
  }

  isMarked(address) {
    return Boolean(this.tables.get(tableKey(address))?.section.querySelector(".marked"));
  }

  choose(address) {
    for (const [key, { section }] of this.tables) section.classList.toggle("chosen", key === tableKey(address));
    if (!this.isMarked(address)) byId("only-marked").checked = false;
    const { section } = this.tables.get(tableKey(address)) ?? {};
    section?.scrollIntoView();
    section?.focus({ preventScroll: true }); // so that Tab goes on to its boxes
  }
}
