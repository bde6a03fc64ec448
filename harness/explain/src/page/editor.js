// The editor of interpretations. Text from a log only ever becomes `textContent`.
"use strict";

/**
 * @typedef {{expected: ?string, observed: ?string, line: ?number, differs: boolean}} Aligned
 * @typedef {{rank: number, score: number, type: string, lines: number[], component: string,
 *   deleted: string[], inserted: string[], replaced: string[], replacing: string[], sentence: string,
 *   anomaly: number, effect_of: ?number, passing: ?{file: string, lines: number[]}, alignment: Aligned[]}} Interpretation
 * @typedef {[number, string[]]} Stretch The number of a line, and the lines from it on.
 * @typedef {{name: string, width?: string, text: (found: Interpretation) => string,
 *   order?: (found: Interpretation) => number}} Column
 */

const TAGS = ["failure cause", "failure", "maybe related", "wrong"];
const SETTLED = "already interpreted";
const TAGS_FORMAT = 1;
const LINE_HEIGHT = 18;

/** @param {string} id @returns {any} */
const byId = (id) => document.getElementById(id);

/** @param {string} name @param {string} [text] @returns {HTMLElement} */
function element(name, text = "") {
  const made = document.createElement(name);
  made.textContent = text;
  return made;
}

const data = JSON.parse(byId("data").textContent);
/** @type {Interpretation[]} */
const all = data.explanation.interpretations.map(
  (/** @type {Interpretation} */ found, /** @type {number} */ i) => ({ ...found, rank: i + 1 }),
);

/** The user's tags. They name an interpretation by its type and lines, so they outlast a new ranking. */
class Tags {
  constructor() {
    /** @type {Map<string, string>} */
    this.tags = new Map();
    /** @type {Set<number>} */
    this.settled = new Set();
    this.key = `reprise-explain-${data.id}`;
    /** Tags that this page cannot read are not overwritten. */
    this.isKept = true;
  }

  /** @param {{type: string, lines: number[]}} found */
  static name(found) {
    return `${found.type} ${found.lines.join(" ")}`;
  }

  /** @param {Interpretation} found @returns {string} Its tag, or that another one of its anomaly has a tag. */
  of(found) {
    return this.tags.get(Tags.name(found)) ?? (this.settled.has(found.anomaly) ? SETTLED : "");
  }

  /** @param {Interpretation} found @param {string} [tag] */
  set(found, tag) {
    if (tag) this.tags.set(Tags.name(found), tag);
    else this.tags.delete(Tags.name(found));
    this.settle();
  }

  settle() {
    // A wrong interpretation leaves its anomaly open.
    const settling = all.filter((found) => (this.tags.get(Tags.name(found)) ?? "wrong") !== "wrong");
    this.settled = new Set(settling.map((found) => found.anomaly));
  }

  text() {
    const tags = [...this.tags].map(([name, tag]) => {
      const [type, ...lines] = name.split(" ");
      return { type, lines: lines.map(Number), tag };
    });
    return JSON.stringify({ format: TAGS_FORMAT, log: data.name, id: data.id, tags }, null, 2);
  }

  /** Adds the tags of a file, or throws why it cannot. @param {string} text @returns {number} */
  add(text) {
    const file = JSON.parse(text);
    if (file?.format > TAGS_FORMAT) throw new Error(`they have format ${file.format}; use a newer Reprise`);
    const isTag = (/** @type {any} */ tag) => TAGS.includes(tag?.tag) && Array.isArray(tag.lines);
    if (!Array.isArray(file?.tags) || !file.tags.every(isTag)) throw new Error("this is not a file of tags");
    if (file.id !== data.id) throw new Error(`they belong to another log, ${file.log}`);
    for (const tag of file.tags) this.tags.set(Tags.name(tag), tag.tag);
    this.settle();
    return file.tags.length;
  }

  restore() {
    this.tags.clear();
    this.settled.clear();
    try {
      const text = localStorage.getItem(this.key);
      if (text) this.add(text);
    } catch {
      this.isKept = false;
    }
  }

  /** @returns {boolean} Whether the browser has kept them. */
  keep() {
    try {
      if (this.isKept) localStorage.setItem(this.key, this.text());
      return this.isKept;
    } catch {
      return false;
    }
  }
}

/** Shows a log. Only the lines in view are elements, so its length does not matter. */
class LogView {
  /** @param {string} id */
  constructor(id) {
    this.title = byId(id).querySelector("h2");
    this.scroller = byId(id).querySelector(".scroll");
    this.list = byId(id).querySelector(".lines");
    /** @type {Stretch[]} */
    this.stretches = [];
    /** @type {[?number, string][]} */
    this.rows = [];
    this.marked = [0, 0];
    this.mark = "";
    this.scroller.addEventListener("scroll", () => this.draw());
    addEventListener("resize", () => this.draw());
  }

  /** @param {string} title @param {Stretch[]} stretches @param {number[]} marked @param {string} [mark] */
  show(title, stretches, marked, mark = "") {
    if (stretches !== this.stretches) {
      this.stretches = stretches;
      this.rows = stretches.flatMap(([first, lines]) => {
        const rows = lines.map((text, i) => /** @type {[?number, string]} */ ([first + i, text]));
        return first > 1 ? [[null, "⋯ lines left out"], ...rows] : rows;
      });
      this.list.style.height = `${this.rows.length * LINE_HEIGHT}px`;
    }
    [this.title.textContent, this.marked, this.mark] = [title, marked, mark];
    this.jump();
  }

  jump() {
    const row = this.rows.findIndex(([line]) => line === this.marked[0]);
    this.scroller.scrollTop = row * LINE_HEIGHT - this.scroller.clientHeight / 3;
    this.draw();
  }

  draw() {
    const first = Math.max(0, Math.floor(this.scroller.scrollTop / LINE_HEIGHT) - 10);
    const count = Math.ceil(this.scroller.clientHeight / LINE_HEIGHT) + 20;
    const lines = this.rows.slice(first, first + count).map(([line, text], i) => {
      const row = element("div", text);
      row.dataset.line = String(line ?? "");
      row.style.top = `${(first + i) * LINE_HEIGHT}px`;
      if (line && line >= this.marked[0] && line <= this.marked[1]) row.className = `marked ${this.mark}`;
      return row;
    });
    this.list.replaceChildren(...lines);
  }
}

const tags = new Tags();
const [failing, passing] = [new LogView("failing"), new LogView("passing")];

/** @param {number[]} lines */
const range = ([first, last]) => (first === last ? `${first}` : `${first}–${last}`);

/** @type {Column[]} */
const COLUMNS = [
  { name: "Score", width: "6em", text: (found) => found.score.toFixed(2), order: (found) => -found.rank },
  { name: "Lines", width: "8em", text: (found) => range(found.lines), order: (found) => found.lines[0] },
  { name: "Type", width: "10em", text: (found) => found.type },
  {
    name: "Anomaly",
    width: "8.5em",
    text: (found) => `${found.anomaly}${found.effect_of ? `, effect of ${found.effect_of}` : ""}`,
    order: (found) => found.anomaly,
  },
  { name: "Component", text: (found) => found.component },
  { name: "Tag", width: "11em", text: (found) => tags.of(found) },
  { name: "Deleted", text: (found) => found.deleted.join(" · ") },
  { name: "Inserted", text: (found) => found.inserted.join(" · ") },
  { name: "Replaced", text: (found) => found.replaced.join(" · ") },
  { name: "Replacing", text: (found) => found.replacing.join(" · ") },
];
const TAG_COLUMN = COLUMNS.findIndex((column) => column.name === "Tag");

let sorting = { column: COLUMNS[0], descending: true };
let shown = all;
/** @type {Interpretation | undefined} */
let chosen;

const rows = new Map(all.map((found) => [found, makeRow(found)]));

/** @param {Interpretation} found */
function makeRow(found) {
  const row = element("tr");
  row.tabIndex = -1;
  for (const column of COLUMNS) {
    const cell = row.appendChild(element("td", column.text(found)));
    cell.title = column.text(found);
  }
  row.addEventListener("click", () => choose(found, true));
  return row;
}

/** @param {Interpretation} found */
function passesFilters(found) {
  const [type, component, tag, search] = ["type", "component", "tag", "search"].map((id) => byId(id).value);
  const has = (/** @type {Column} */ column) => column.text(found).toLowerCase().includes(search.toLowerCase());
  return (
    (!type || found.type === type) &&
    (!component || found.component === component) &&
    (!tag || (tags.of(found) || "none") === tag) &&
    found.score >= Number(byId("least").value) &&
    COLUMNS.some(has)
  );
}

function drawTable() {
  const { column, descending } = sorting;
  /** @type {(a: Interpretation, b: Interpretation) => number} */
  const compare = (a, b) => (column.order ? column.order(a) - column.order(b) : column.text(a).localeCompare(column.text(b)));
  shown = all.filter(passesFilters).sort((a, b) => (descending ? compare(b, a) : compare(a, b)));
  byId("rows").replaceChildren(...shown.map((found) => rows.get(found)));
  COLUMNS.forEach((other, i) => {
    byId("columns").children[i].ariaSort = other === column ? (descending ? "descending" : "ascending") : null;
  });
  const omitted = data.explanation.omitted ? `; ${data.explanation.omitted} weaker ones are left out` : "";
  byId("status").textContent = `${shown.length} of ${all.length} interpretations${omitted}`;
  byId("empty").hidden = shown.length > 0;
  byId("empty").textContent = all.length ? "No interpretation passes the filters." : "No anomalies: the log does what is expected.";
  choose(chosen && shown.includes(chosen) ? chosen : shown[0], false);
}

function drawTags() {
  for (const [found, row] of rows) {
    const [cell, tag] = [row.children[TAG_COLUMN], tags.of(found)];
    if (cell.textContent === tag) continue;
    cell.textContent = tag;
    cell.className = TAGS.includes(tag) ? "tagged" : "";
    row.className = tag === SETTLED ? "settled" : "";
  }
  for (const [i, button] of [...byId("tags").children].entries()) {
    button.ariaPressed = String(Boolean(chosen && tags.of(chosen) === TAGS[i]));
    button.disabled = !chosen;
  }
}

/** @param {Aligned} aligned */
function alignedRow({ expected, observed, line, differs }) {
  const row = element("tr");
  const texts = expected === null && observed === null ? ["⋮", "", ""] : [line, expected, observed];
  row.append(...texts.map((text) => element("td", String(text ?? ""))));
  row.className = differs ? "differs" : "";
  return row;
}

/** @param {Interpretation | undefined} found @param {boolean} takesFocus */
function choose(found, takesFocus) {
  const [before, row] = [chosen && rows.get(chosen), found && rows.get(found)];
  chosen = found;
  if (before) [before.ariaCurrent, before.tabIndex] = [null, -1];
  if (row) [row.ariaCurrent, row.tabIndex] = ["true", 0];
  if (takesFocus) row?.focus();
  byId("sentence").textContent = found?.sentence ?? "";
  byId("alignment").replaceChildren(...(found?.alignment ?? []).map(alignedRow));
  drawTags();

  const mark = found?.type === "deletion" ? "after-gap" : found?.type === "early-termination" ? "before-gap" : "";
  failing.show(`Failing: ${data.name}${found ? `:${range(found.lines)}` : ""}`, data.failing, found?.lines ?? [0, 0], mark);
  const place = found?.passing;
  if (!place) return passing.show("No passing log has a matching place", [], [0, 0]);
  const text = Object.hasOwn(data.passing, place.file) ? data.passing[place.file] : undefined;
  const note = text ? "" : " (a saved model does not hold its text)";
  passing.show(`Passing: ${place.file}:${range(place.lines)}${note}`, text ?? [], place.lines);
}

/** Giving the same tag again takes it away. @param {string} [name] */
function tag(name) {
  if (!chosen) return;
  tags.set(chosen, tags.of(chosen) === name ? undefined : name);
  if (!tags.keep()) byId("status").textContent = "This browser does not keep the tags; export them.";
  drawTags();
}

function exportTags() {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([tags.text()], { type: "application/json" }));
  link.download = `${data.name.split("/").pop()}.tags.json`;
  link.click();
}

async function loadTags() {
  const [file] = byId("file").files;
  if (!file) return;
  try {
    if (file.size > 10e6) throw new Error("this is not a file of tags");
    const count = tags.add(await file.text());
    tags.keep();
    drawTable();
    byId("status").textContent = `Tags loaded: ${count}`;
  } catch (error) {
    const reason = error instanceof SyntaxError ? "this is not a file of tags" : /** @type {Error} */ (error).message;
    byId("status").textContent = `No tags loaded: ${reason}.`;
  }
  byId("file").value = "";
}

/** @param {number} steps */
function move(steps) {
  const at = chosen ? shown.indexOf(chosen) + steps : 0;
  choose(shown[Math.max(0, Math.min(shown.length - 1, at))], true);
}

/** @param {LogView} view */
function visit(view) {
  view.jump();
  view.scroller.focus();
}

/** @param {KeyboardEvent} event */
function onKey(event) {
  const target = /** @type {HTMLElement} */ (event.target);
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  if (target.matches("input, select") && event.key !== "Escape") return;
  /** @type {Record<string, () => void>} */
  const actions = {
    Escape: () => move(0),
    j: () => move(1),
    k: () => move(-1),
    f: () => visit(failing),
    p: () => visit(passing),
    "/": () => byId("search").focus(),
    0: () => tag(),
    ...Object.fromEntries(TAGS.map((name, i) => [i + 1, () => tag(name)])),
  };
  // In a log, these keys scroll.
  const steps = { ArrowDown: 1, ArrowUp: -1, PageDown: 10, PageUp: -10, Home: -all.length, End: all.length };
  if (!target.matches(".scroll")) {
    for (const [key, count] of Object.entries(steps)) actions[key] = () => move(count);
  }
  if (Object.hasOwn(actions, event.key)) {
    event.preventDefault();
    actions[event.key]();
  }
}

function start() {
  byId("warnings").append(...data.explanation.warnings.map((/** @type {string} */ text) => element("li", `Warning: ${text}`)));
  /** @param {string} id @param {string[]} values */
  const offer = (id, values) => byId(id).append(...[...new Set(values)].map((value) => new Option(value, value)));
  offer("type", all.map((found) => found.type).sort());
  offer("component", all.map((found) => found.component).sort());
  offer("tag", [...TAGS, SETTLED]);
  for (const column of COLUMNS) {
    const heading = byId("columns").appendChild(element("th"));
    heading.style.width = column.width ?? "";
    heading.appendChild(element("button", column.name)).addEventListener("click", () => {
      sorting = { column, descending: column === sorting.column ? !sorting.descending : column === COLUMNS[0] };
      drawTable();
    });
  }
  for (const [i, name] of TAGS.entries()) {
    byId("tags").appendChild(element("button", `${i + 1} ${name}`)).addEventListener("click", () => tag(name));
  }
  byId("filters").addEventListener("input", (/** @type {Event} */ event) => event.target === byId("file") || drawTable());
  byId("filters").addEventListener("submit", (/** @type {Event} */ event) => event.preventDefault());
  byId("export").addEventListener("click", exportTags);
  byId("load").addEventListener("click", () => byId("file").click());
  byId("file").addEventListener("change", loadTags);
  addEventListener("keydown", onKey);
  // The same page may be open twice.
  addEventListener("storage", () => {
    tags.restore();
    drawTags();
  });
  tags.restore();
  drawTable();
}

start();
