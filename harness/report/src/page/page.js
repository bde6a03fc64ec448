// The table of trials, and the dialog for what the address names: #value-7 or #trial-ID.
"use strict";

/** @typedef {number | string | null} Cell */
/** @typedef {{name: string, at: (row: number) => Cell, isNumeric: boolean, words?: Cell[]}} Column */
/** @typedef {{values: Cell[]} | {words: Cell[], codes: number[]}} Stored */
/** @typedef {{title: string, columns: string[], observed: [string, [number, number][]][], counts: number[], lists: number[]}} Link */
/** @typedef {{columns: string[], rows: Cell[][]}} Grid */
/** @typedef {Grid & {kind: string, text?: string, code?: string, diff?: string}} Block */
/** @typedef {{details: Block[], warnings: string[], observations: (Grid & {name: string, count: number})[]}} Findings */

const PAGE_ROWS = 50;
/** A column with more values than this is filtered by typing. */
const MOST_CHOICES = 30;

/** @type {(id: string) => HTMLElement} */
const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));
/** @type {{columns: [string, Stored][], swept: string[], params: Record<string, unknown>[], configurations: number[]}} */
const data = JSON.parse(byId("data").textContent ?? "");
/** @type {{links: Link[], lists: [number, number][][]}} */
const { links, lists } = JSON.parse(byId("links").textContent ?? "");
const dialog = /** @type {HTMLDialogElement} */ (document.querySelector("dialog"));
const allRows = [...data.configurations.keys()];

/** @type {(name: string, stored: Stored) => Column} */
function columnOf(name, stored) {
  if ("values" in stored) return { name, at: (row) => stored.values[row], isNumeric: true };
  return { name, at: (row) => stored.words[stored.codes[row]], isNumeric: false, words: stored.words };
}
const columns = new Map(data.columns.map(([name, stored]) => [name, columnOf(name, stored)]));
/** @type {(names: string[]) => Column[]} */
const named = (names) => [...new Set(names)].flatMap((name) => columns.get(name) ?? []);
/** @type {(name: string, row: number) => Cell} */
const cellAt = (name, row) => columns.get(name)?.at(row) ?? null;
/** @type {(cell: unknown) => string} */
const shown = (cell) => (typeof cell === "object" && cell !== null ? JSON.stringify(cell) : String(cell ?? "–"));

/** @type {(row: number) => string} */
function labelOf(row) {
  const swept = named(data.swept).map(({ name, at }) => (at(row) === null ? null : `${name}=${at(row)}`));
  const names = ["variant", "subject", "case"].map((name) => cellAt(name, row));
  return [...names, ...swept, `repetition ${cellAt("repetition", row)}`].filter((part) => part !== null).join(", ");
}

/** @type {<K extends keyof HTMLElementTagNameMap>(parent: Element, tag: K, text?: string, className?: string) => HTMLElementTagNameMap[K]} */
function add(parent, tag, text = "", className = "") {
  const element = parent.appendChild(document.createElement(tag));
  element.textContent = text;
  if (className) element.className = className;
  return element;
}

/** @type {(line: Element, cell: Cell, isNumeric: boolean) => HTMLElement} */
function addCell(line, cell, isNumeric) {
  return isNumeric ? add(line, "td", shown(cell), "number") : add(add(line, "td"), "div", shown(cell), "cell");
}

/** @type {Record<string, (a: number | string, b: number | string) => boolean>} */
const RELATIONS = {
  "<=": (a, b) => a <= b,
  ">=": (a, b) => a >= b,
  "!=": (a, b) => a !== b,
  "<": (a, b) => a < b,
  ">": (a, b) => a > b,
  "=": (a, b) => a === b,
};

/** Text is looked for; a number must be equal, unless a relation stands before it.
 * @type {(column: Column, typed: string) => (row: number) => boolean} */
function conditionOf({ at, isNumeric }, typed) {
  const sign = Object.keys(RELATIONS).find((start) => typed.startsWith(start));
  const wanted = typed.slice(sign?.length).trim().toLowerCase();
  if (wanted === "") return () => true;
  const holds = RELATIONS[sign ?? "="];
  if (isNumeric && wanted !== "–") return (row) => at(row) !== null && holds(Number(at(row)), Number(wanted));
  return (row) => {
    const text = shown(at(row)).toLowerCase();
    return sign ? holds(text, wanted) : text.includes(wanted);
  };
}

/** Unknown values come last either way.
 * @type {(rows: number[], column: Column, direction: number) => number[]} */
function sorted(rows, { at, isNumeric }, direction) {
  const keyed = rows.map((row) => ({ row, key: at(row) }));
  const known = keyed.flatMap(({ row, key }) => (key === null ? [] : { row, key: isNumeric ? Number(key) : key }));
  known.sort((a, b) => direction * (Number(a.key > b.key) - Number(a.key < b.key)));
  return [...known, ...keyed.filter(({ key }) => key === null)].map(({ row }) => row);
}

/** Some trials, with search, filters and sorting. Only one page of them is in the document. */
class TrialTable {
  /** @param {Element} parent @param {number[]} rows @param {Column[]} chosen The first links to the trial. */
  constructor(parent, rows, chosen) {
    this.columns = chosen;
    this.ordered = this.found = rows;
    this.first = 0;
    /** @type {Map<Column, (row: number) => boolean>} */
    this.conditions = new Map();
    /** @type {string[]} What a search looks through, by row, once it is needed. */
    this.texts = [];

    const controls = add(parent, "div", "", "controls");
    this.search = Object.assign(add(controls, "input"), { type: "search", placeholder: "Search" });
    this.search.setAttribute("aria-label", "Search the trials");
    this.search.addEventListener("input", () => this.filter());
    this.turns = [-1, 1].map((step) => {
      const button = add(controls, "button", step < 0 ? "Previous" : "Next");
      button.addEventListener("click", () => this.draw(this.first + step * PAGE_ROWS));
      return button;
    });
    this.status = add(controls, "output", "", "quiet");
    const table = add(add(parent, "div", "", "wide"), "table", "", "trials");
    const head = add(table, "thead");
    const [headings, filters] = [add(head, "tr"), add(head, "tr")];
    for (const column of chosen) {
      this.addHeading(headings, column);
      this.addFilter(add(filters, "td"), column);
    }
    this.body = add(table, "tbody");
    this.draw(0);
  }

  /** @param {Element} line @param {Column} column */
  addHeading(line, column) {
    const heading = add(line, "th", "", column.isNumeric ? "number" : "");
    add(heading, "button", column.name).addEventListener("click", () => {
      const descends = heading.getAttribute("aria-sort") === "ascending";
      for (const other of line.children) other.removeAttribute("aria-sort");
      heading.setAttribute("aria-sort", descends ? "descending" : "ascending");
      this.ordered = sorted(this.ordered, column, descends ? -1 : 1);
      this.filter();
    });
  }

  /** @param {Element} parent @param {Column} column */
  addFilter(parent, column) {
    const choices = column.words && column.words.length <= MOST_CHOICES && column.name !== "trial" ? column.words : null;
    const field = choices ? add(parent, "select") : Object.assign(add(parent, "input"), { size: 4 });
    if (choices) field.append(new Option("all", ""), ...choices.map((word, i) => new Option(shown(word), String(i))));
    field.setAttribute("aria-label", `Filter ${column.name}`);
    field.addEventListener("input", () => {
      const chosen = choices?.[Number(field.value)];
      if (field.value.trim() === "") this.conditions.delete(column);
      else if (choices) this.conditions.set(column, (row) => column.at(row) === chosen);
      else this.conditions.set(column, conditionOf(column, field.value.trim()));
      this.filter();
    });
  }

  /** @param {number} row */
  textOf(row) {
    this.texts[row] ??= this.columns.map(({ at }) => at(row) ?? "").join("\n").toLowerCase();
    return this.texts[row];
  }

  filter() {
    const words = this.search.value.toLowerCase().split(/\s+/).filter(Boolean);
    const conditions = [...this.conditions.values()];
    if (words.length > 0) this.texts.length = allRows.length;
    this.found = this.ordered.filter(
      (row) => conditions.every((holds) => holds(row)) && words.every((word) => this.textOf(row).includes(word)),
    );
    this.draw(0);
  }

  /** @param {number} first */
  draw(first) {
    const page = this.found.slice(first, first + PAGE_ROWS);
    this.first = first;
    this.turns[0].disabled = first === 0;
    this.turns[1].disabled = first + page.length === this.found.length;
    this.status.value = page.length > 0 ? `${first + 1}–${first + page.length} of ${this.found.length}` : "No trial matches";
    this.body.replaceChildren();
    for (const row of page) {
      const line = add(this.body, "tr");
      const [name] = this.columns.map(({ at, isNumeric }) => addCell(line, at(row), isNumeric));
      const link = Object.assign(document.createElement("a"), { href: `#trial-${cellAt("trial", row)}` });
      link.append(...name.childNodes);
      name.append(link);
    }
  }
}

/** @type {(parent: Element, link: Link) => TrialTable} */
function showValue(parent, link) {
  const [used, failed] = link.lists.map((list) => lists[list].flatMap(([first, count]) => allRows.slice(first, first + count)));
  const [usedCount, failedCount, unpaired] = link.counts;
  const absent = usedCount + failedCount - used.length - failed.length;
  const notes = [
    usedCount > 0 ? `Trials behind this value: ${usedCount}. Failed and left out: ${failedCount}.` : `Failed: ${failedCount}.`,
    unpaired > 0 ? `Left out for want of a partner: ${unpaired}.` : "",
    absent > 0 ? `${absent} of them are only in trials.csv.` : "",
  ];
  add(parent, "h3", link.title);
  add(parent, "p", notes.join(" ").trim(), "quiet");
  /** @type {Map<string, Map<number, number>>} */
  const observed = new Map();
  for (const [name, values] of link.observed) observed.set(name, new Map([...(observed.get(name) ?? []), ...values]));
  return new TrialTable(parent, [...used, ...failed], [
    { name: "Trial", at: labelOf, isNumeric: false },
    ...[...observed].map(([name, values]) => ({ name, at: (/** @type {number} */ row) => values.get(row) ?? null, isNumeric: true })),
    ...named([...link.columns.map((name) => (columns.has(name) ? name : name.replace(/^trial\./, ""))), ...(failed.length > 0 ? ["status", "reason"] : [])]),
  ]);
}

/** @type {(parent: Element, title: string, entries: [string, unknown][]) => void} */
function addFacts(parent, title, entries) {
  add(parent, "h4", title);
  const list = add(parent, "dl");
  for (const [name, value] of entries.filter((entry) => entry[1] !== null)) {
    add(list, "dt", name);
    add(list, "dd", shown(value));
  }
}

/** @type {(parent: Element, grid: Grid) => void} */
function addGrid(parent, grid) {
  const table = add(add(parent, "div", "", "wide"), "table");
  const numeric = grid.columns.map((_, i) => grid.rows.every((row) => typeof row[i] !== "string"));
  const header = add(add(table, "thead"), "tr");
  grid.columns.forEach((name, i) => add(header, "th", name, numeric[i] ? "number" : ""));
  const body = add(table, "tbody");
  for (const row of grid.rows) {
    const line = add(body, "tr");
    row.forEach((cell, i) => addCell(line, cell, numeric[i]));
  }
}

/** Null if the trial has none, and undefined if the page had no room for them.
 * @type {(row: number) => Promise<Findings | null | undefined>} */
async function findingsOf(row) {
  const size = Number(byId("data").dataset.chunk);
  const chunk = document.getElementById(`chunk-${Math.floor(row / size)}`);
  if (!chunk) return null;
  if (chunk.dataset.form === "absent") return undefined;
  let text = chunk.textContent ?? "";
  if (chunk.dataset.form === "gzip") {
    const bytes = Uint8Array.from(atob(text), (byte) => byte.charCodeAt(0));
    text = await new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).text();
  }
  return JSON.parse(text)[row % size];
}

/** @type {(parent: Element, row: number) => Promise<void>} */
async function showTrial(parent, row) {
  add(parent, "h3", labelOf(row));
  if (cellAt("reason", row) !== null) add(parent, "p", shown(cellAt("reason", row)), "notice text");
  const identity = new Set(["trial", "variant", "technique", "subject", "case", "repetition", "seed"]);
  const measured = [...columns.keys()].filter((name) => !identity.has(name) && !data.swept.includes(name) && name !== "reason");
  /** @type {(names: string[]) => [string, Cell][]} */
  const values = (names) => names.map((name) => [name, cellAt(name, row)]);
  addFacts(parent, "Metrics", values(measured));
  addFacts(parent, "Parameters", [...Object.entries(data.params[data.configurations[row]] ?? {}), ...values([...identity])]);
  const findings = await findingsOf(row);
  const file = `details/${cellAt("trial", row)}.md`;
  if (findings === undefined) {
    add(add(parent, "p", "The page is full. Observations are in observations/, and any details in ", "quiet"), "a", file).href = file;
  }
  if (!findings) return;
  for (const warning of findings.warnings) add(parent, "p", warning, "notice");
  if (findings.details.length > 0) add(add(add(parent, "h4", "Details "), "small"), "a", file).href = file;
  for (const block of findings.details) {
    if (block.kind === "text") add(parent, "p", block.text, "text");
    else if (block.kind === "table") addGrid(parent, block);
    else add(add(parent, "pre"), "code", block.code ?? block.diff);
  }
  for (const table of findings.observations) {
    const part = table.count > table.rows.length ? `, the first ${table.rows.length} of ${table.count}` : "";
    add(parent, "h4", `Observations: ${table.name}${part}`);
    addGrid(parent, table);
  }
}

/** The last value's section is kept, so that going back from a trial finds its table as it was. */
let lastValue = { address: "", section: document.createElement("section") };

function show() {
  const [, kind, name] = /^#(value|trial)-(\w+)$/.exec(location.hash) ?? [];
  const link = kind === "value" ? links[Number(name)] : undefined;
  const row = kind === "trial" ? allRows.findIndex((one) => cellAt("trial", one) === name) : -1;
  if (!link && row < 0) return dialog.close();
  const isKept = lastValue.address === location.hash;
  const section = isKept ? lastValue.section : document.createElement("section");
  if (!link) {
    void showTrial(section, row);
    if (dialog.open && lastValue.section.isConnected) {
      add(add(section, "p", "", "quiet"), "a", "Back to the list").href = lastValue.address;
      section.children[0].after(section.children[section.children.length - 1]);
    }
  } else if (!isKept) {
    showValue(section, link);
    lastValue = { address: location.hash, section };
  }
  dialog.querySelector("section")?.replaceWith(section);
  if (!dialog.open) dialog.showModal();
  dialog.scrollTop = 0;
}

function showAll() {
  const first = ["trial", "variant", "subject", "case", ...data.swept, "repetition", "status"];
  const last = ["seconds", "cpu_seconds", "peak_bytes", "reprise_setup_seconds", "technique", "seed", "reason"];
  const metrics = [...columns.keys()].filter((name) => !last.includes(name));
  const known = named([...first, ...metrics, ...last]).filter(({ at }) => allRows.some((row) => at(row) !== null));
  return new TrialTable(byId("all"), allRows, known);
}

// A name that no element has, so that the page does not scroll.
dialog.addEventListener("close", () => /^#(value|trial)-/.test(location.hash) && !dialog.open && location.replace("#closed"));
addEventListener("hashchange", show);
if (allRows.length > 0) showAll();
show();
