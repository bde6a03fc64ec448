// Shows and searches a log.
import { byId, element } from "./dom.js";

/**
 * @typedef {{stretches: [number, string[]][], cut: number[], length: number}} Excerpt
 * @typedef {{number: number, text: string, isCut: boolean, row: HTMLElement, position: number}} Line
 */

/** @type {Excerpt} */
export const NO_LOG = { stretches: [], cut: [], length: 0 };
const LINE_HEIGHT = 18;
/** Every line is an element, so that selecting works. The browser lays out only the blocks in view. */
const BLOCK_LINES = 100;

/** @param {Line} line @param {?RegExpExecArray} [match] */
function drawLine({ row, text, isCut }, match) {
  if (match) row.replaceChildren(text.slice(0, match.index), element("mark", match[0]), text.slice(match.index + match[0].length));
  // Without a break, an empty line is not copied.
  else row.replaceChildren(text || element("br"));
  if (isCut) row.append(element("span", " ⋯ rest of the line left out", "left-out"));
}

/** @param {number} count */
const gapRow = (count) => element("div", `⋯ ${count.toLocaleString("en")} ${count === 1 ? "line" : "lines"} left out`, "left-out");

/** @param {HTMLElement[]} rows */
function inBlocks(rows) {
  const blocks = [];
  for (let first = 0; first < rows.length; first += BLOCK_LINES) {
    const block = element("div", "", "block");
    block.append(...rows.slice(first, first + BLOCK_LINES));
    block.style.height = `${block.childElementCount * LINE_HEIGHT}px`;
    blocks.push(block);
  }
  return blocks;
}

export class LogView {
  /** @param {string} id */
  constructor(id) {
    this.section = byId(id);
    this.title = this.section.querySelector("h2");
    this.scroller = this.section.querySelector(".scroll");
    this.field = this.section.querySelector("input");
    this.tally = this.section.querySelector("output");
    this.excerpt = NO_LOG;
    /** @type {Line[]} */
    this.lines = [];
    /** @type {Line[]} */
    this.marked = [];
    /** @type {Line | undefined} */
    this.found = undefined;
    this.field.addEventListener("input", () => this.find(0));
    this.field.addEventListener("keydown", (/** @type {KeyboardEvent} */ event) => {
      if (event.key === "Enter") this.find(event.shiftKey ? -1 : 1);
    });
  }

  /** @param {string} title @param {Excerpt} excerpt @param {number[]} marked @param {string} [mark] */
  show(title, excerpt, [first, last], mark = "") {
    this.title.textContent = this.title.title = title;
    this.forgetMatch();
    if (excerpt !== this.excerpt) this.fill(excerpt);
    for (const { row } of this.marked) row.className = "";
    this.marked = this.lines.filter(({ number }) => number >= first && number <= last);
    for (const { row } of this.marked) row.className = `marked ${mark}`;
    this.jump();
  }

  /** @param {Excerpt} excerpt */
  fill(excerpt) {
    [this.excerpt, this.lines] = [excerpt, []];
    const [rows, cut] = [/** @type {HTMLElement[]} */ ([]), new Set(excerpt.cut)];
    let number = 1;
    for (const [first, texts] of excerpt.stretches) {
      if (first > number) rows.push(gapRow(first - number));
      number = first;
      for (const text of texts) {
        const line = { number, text, isCut: cut.has(number), row: element("div"), position: rows.length };
        line.row.setAttribute("data-line", String(number++));
        drawLine(line);
        this.lines.push(line);
        rows.push(line.row);
      }
    }
    if (number <= excerpt.length) rows.push(gapRow(excerpt.length - number + 1));
    this.scroller.querySelector(".lines").replaceChildren(...inBlocks(rows));
  }

  /** @param {Line | undefined} line */
  jump(line = this.marked[0]) {
    this.scroller.scrollTop = (line?.position ?? 0) * LINE_HEIGHT - this.scroller.clientHeight / 3;
  }

  forgetMatch() {
    if (this.found) drawLine(this.found);
    this.found = undefined;
    this.tally.textContent = "";
  }

  /** Goes to a line with the field's text. @param {number} step 1 for the next, -1 for the one before, 0 for this one if it can. */
  find(step) {
    const from = this.found ? this.found.position + step : (this.marked[0]?.position ?? 0);
    this.forgetMatch();
    if (!this.field.value) return;
    const pattern = new RegExp(this.field.value.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"), "i");
    const matches = this.lines.filter(({ text }) => pattern.test(text));
    const isWhole = this.lines.length === this.excerpt.length && this.excerpt.cut.length === 0;
    const scope = isWhole ? "" : " in what is shown";
    const direction = step || 1;
    const inTurn = direction < 0 ? [...matches].reverse() : matches;
    this.found = inTurn.find(({ position }) => (position - from) * direction >= 0) ?? inTurn[0];
    this.tally.textContent = `${this.found ? `${matches.indexOf(this.found) + 1} of ${matches.length}` : "none"}${scope}`;
    if (!this.found) return;
    drawLine(this.found, pattern.exec(this.found.text));
    this.jump(this.found);
    this.found.row.querySelector("mark")?.scrollIntoView({ block: "nearest", inline: "nearest" });
  }
}
