// Shows the trials behind the value that the address names, as in #value-7.
"use strict";

/** @typedef {{title: string, column: ?string, trials: number, failed: number, list: number}} Link */
/** @typedef {{id: string, label: string, reason: ?string, found: boolean, values: Record<string, number | string>}} Trial */

/** @type {{links: Link[], lists: number[][], trials: Record<number, Trial>}} */
const { links, lists, trials } = JSON.parse(document.getElementById("data")?.textContent ?? "");
const dialog = /** @type {HTMLDialogElement} */ (document.querySelector("dialog"));
const content = /** @type {HTMLElement} */ (dialog.querySelector("section"));

/** @type {(parent: Element, tag: string, text?: string, className?: string) => HTMLElement} */
function add(parent, tag, text = "", className = "") {
  const element = parent.appendChild(document.createElement(tag));
  element.textContent = text;
  element.className = className;
  return element;
}

/** @type {(value: number | string) => string} */
function shown(value) {
  return typeof value === "number" && !Number.isInteger(value) ? String(Number(value.toPrecision(4))) : String(value);
}

/** @type {(cell: Element, trial: Trial) => void} */
function describe(cell, trial) {
  const details = document.getElementById(`trial-${trial.id}`)?.cloneNode(true);
  if (details instanceof Element) {
    details.removeAttribute("id");
    cell.append(details);
  } else if (trial.found) {
    add(cell, "a", trial.label).setAttribute("href", `details/${trial.id}.md`);
  } else {
    cell.textContent = trial.label;
  }
  if (trial.reason) add(cell, "p", trial.reason, "notice");
}

function show() {
  const link = links[Number(/^#value-(\d+)$/.exec(location.hash)?.[1])];
  if (!link) return dialog.close();
  const listed = lists[link.list].map((row) => trials[row]);
  const columns = [...new Set([link.column ?? "seconds", "seconds"])].filter((name) => name in listed[0].values);
  content.replaceChildren();
  add(content, "h3", link.title);
  const rest = link.trials + link.failed - listed.length;
  const more = rest > 0 ? ` ${rest} more are in trials.csv.` : "";
  add(content, "p", `Trials behind this value: ${link.trials}. Failed and left out: ${link.failed}.${more}`, "quiet");
  const table = add(content, "table");
  const header = add(add(table, "thead"), "tr");
  add(header, "th", "Trial");
  for (const name of columns) add(header, "th", name, "number");
  const body = add(table, "tbody");
  for (const trial of listed) {
    const row = add(body, "tr");
    describe(add(row, "td"), trial);
    for (const name of columns) add(row, "td", shown(trial.values[name]), "number");
  }
  if (listed.length === 1) content.querySelector("details")?.setAttribute("open", "");
  if (!dialog.open) dialog.showModal();
}

// A name that no element has, so that the page does not scroll.
dialog.addEventListener("close", () => location.replace("#closed"));
addEventListener("hashchange", show);
show();
