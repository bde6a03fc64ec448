// The editor of interpretations: their table, the chosen one, and the keys.
import { byId, element } from "./dom.js";
import { Exchange } from "./exchange.js";
import { LogView, NO_LOG } from "./log.js";
import { SETTLED, TAGS, Tags } from "./tags.js";

/**
 * @typedef {{expected: ?string, observed: ?string, line: ?number, differs: boolean}} Aligned
 * @typedef {{rank: number, score: number, type: string, lines: number[], component: string,
 *   deleted: string[], inserted: string[], replaced: string[], replacing: string[], sentence: string,
 *   anomaly: number, effect_of: ?number, passing: ?{file: string, lines: number[]}, alignment: Aligned[]}} Interpretation
 * @typedef {{name: string, width?: string, text: (found: Interpretation) => string,
 *   order?: (found: Interpretation) => number}} Column
 */

const data = JSON.parse(byId("data").textContent);
/** @type {Interpretation[]} */
const all = data.explanation.interpretations.map(
  (/** @type {Interpretation} */ found, /** @type {number} */ i) => ({ ...found, rank: i + 1 }),
);

const tags = new Tags(all, data);
const exchange = new Exchange(tags, drawTable);
const [failing, passing] = [new LogView("failing"), new LogView("passing")];

/** @param {number[]} lines */
const range = ([first, last]) => (first === last ? `${first}` : `${first}–${last}`);

/** @type {Column[]} */
const COLUMNS = [
  { name: "Score", width: "5.5em", text: (found) => found.score.toFixed(2), order: (found) => -found.rank },
  { name: "Lines", width: "8em", text: (found) => range(found.lines), order: (found) => found.lines[0] },
  { name: "Type", width: "10em", text: (found) => found.type },
  {
    name: "Anomaly",
    width: "8.5em",
    text: (found) => `${found.anomaly}${found.effect_of ? `, effect of ${found.effect_of}` : ""}`,
    order: (found) => found.anomaly,
  },
  { name: "Component", width: "12em", text: (found) => found.component },
  { name: "Tag", width: "11em", text: (found) => tags.of(found) },
  { name: "Expected", text: (found) => [...found.deleted, ...found.replaced].join(" · ") },
  { name: "Observed", text: (found) => [...found.inserted, ...found.replacing].join(" · ") },
];
const TAG_COLUMN = COLUMNS.findIndex((column) => column.name === "Tag");

let sorting = { column: COLUMNS[0], descending: true };
/** @type {Interpretation[]} */
let shown = [];
/** @type {Interpretation | undefined} */
let chosen;

const rows = new Map(all.map((found) => [found, makeRow(found)]));

/** @param {Interpretation} found */
function makeRow(found) {
  const row = element("tr");
  row.tabIndex = -1;
  for (const column of COLUMNS) {
    const cell = row.appendChild(element("td"));
    // A cell itself cannot be limited to two lines.
    if (column.width) cell.textContent = column.text(found);
    else cell.append(element("div", column.text(found), "events"));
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
  const [before, hadFocus] = [shown, byId("rows").contains(document.activeElement)];
  shown = all.filter(passesFilters).sort((a, b) => (descending ? compare(b, a) : compare(a, b)));
  const hasChanged = shown.length !== before.length || shown.some((found, i) => found !== before[i]);
  if (hasChanged) byId("rows").replaceChildren(...shown.map((found) => rows.get(found)));
  COLUMNS.forEach((other, i) => {
    byId("columns").children[i].ariaSort = other === column ? (descending ? "descending" : "ascending") : null;
  });
  const omitted = data.explanation.omitted ? `; ${data.explanation.omitted} weaker ones are left out` : "";
  byId("count").textContent = `${shown.length} of ${all.length} interpretations${omitted}`;
  byId("empty").hidden = shown.length > 0;
  byId("empty").textContent = all.length ? "No interpretation passes the filters." : "No anomalies: the log does what is expected.";
  // When the chosen row leaves, the next takes over, so that one can tag down a filtered list.
  const staying = new Set(shown);
  const next = (chosen && before.slice(before.indexOf(chosen)).find((found) => staying.has(found))) ?? shown[0];
  if (!chosen || next !== chosen) choose(next, false);
  if (hadFocus && hasChanged) rows.get(next)?.focus();
  drawTags();
}

function drawTags() {
  for (const [found, row] of rows) {
    const [cell, tag] = [row.children[TAG_COLUMN], tags.of(found)];
    if (cell.textContent === tag) continue;
    cell.textContent = tag;
    cell.setAttribute("title", tag);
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

/** Scrolls to the first difference, below the heading and a little of what precedes it.
 * @param {Aligned[]} alignment */
function drawAlignment(alignment) {
  byId("alignment").replaceChildren(...alignment.map(alignedRow));
  const [scroller, difference] = [byId("alignment").closest(".scroll"), byId("alignment").querySelector(".differs")];
  const heading = scroller.querySelector("thead").offsetHeight;
  const spare = Math.max(0, scroller.clientHeight - heading - (difference?.offsetHeight ?? 0));
  scroller.scrollTop = difference ? difference.offsetTop - heading - spare / 3 : 0;
}

/** @param {Interpretation | undefined} found @param {boolean} takesFocus */
function choose(found, takesFocus) {
  const [before, row] = [chosen && rows.get(chosen), found && rows.get(found)];
  chosen = found;
  if (before) [before.ariaCurrent, before.tabIndex] = [null, -1];
  if (row) [row.ariaCurrent, row.tabIndex] = ["true", 0];
  if (takesFocus) row?.focus();
  byId("sentence").textContent = found?.sentence ?? "";
  drawTags();
  drawAlignment(found?.alignment ?? []);

  const mark = found?.type === "deletion" ? "after-gap" : found?.type === "early-termination" ? "before-gap" : "";
  failing.show(`Failing: ${data.name}${found ? `:${range(found.lines)}` : ""}`, data.failing, found?.lines ?? [0, 0], mark);
  const place = found?.passing;
  if (!place) return passing.show("No passing log has a matching place", NO_LOG, [0, 0]);
  const text = Object.hasOwn(data.passing, place.file) ? data.passing[place.file] : undefined;
  const note = text ? "" : " (a saved model does not hold its text)";
  passing.show(`Passing: ${place.file}:${range(place.lines)}${note}`, text ?? NO_LOG, place.lines);
}

/** Giving the same tag again takes it away. @param {string} [name] */
function tag(name) {
  if (!chosen) return;
  tags.set(chosen, tags.of(chosen) === name ? undefined : name);
  exchange.report();
  drawTable();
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
    "/": () => (target.closest(".log")?.querySelector("input") ?? byId("search")).focus(),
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
  addEventListener("keydown", onKey);
  // The same page may be open twice.
  addEventListener("storage", ({ key }) => (key ?? tags.storageKey) === tags.storageKey && exchange.restore());
  // After Back, the browser fills in the filters once this script has run, and without an event.
  addEventListener("pageshow", () => exchange.restore());
  exchange.restore();
}

start();
