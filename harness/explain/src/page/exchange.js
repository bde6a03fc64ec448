// Exports, loads and restores tags, and tells the user what became of them.
import { byId } from "./dom.js";
import { NOT_TAGS } from "./tags.js";

/** @import { Tag, TagFile, Tags } from "./tags.js" */

const LARGEST_FILE = 10e6;

export class Exchange {
  /** @param {Tags} tags @param {() => void} redraw */
  constructor(tags, redraw) {
    this.tags = tags;
    this.redraw = redraw;
    /** @type {Tag[]} What the button beside the status would load. */
    this.offered = [];
    byId("export").addEventListener("click", () => this.export());
    byId("load").addEventListener("click", () => byId("file").click());
    byId("file").addEventListener("change", () => this.loadFile());
    byId("offer").addEventListener("click", () => this.report(this.load(this.offered)));
  }

  /** @param {string[]} [sentences] @param {string} [offer] The label of a button. @param {Tag[]} [offered] */
  report(sentences = [], offer = "", offered = []) {
    const warning = this.tags.isUnsaved ? ["This browser does not keep the tags; export them."] : [];
    byId("status").textContent = [...warning, ...sentences].join(" ");
    byId("offer").textContent = offer;
    byId("offer").hidden = offered.length === 0;
    this.offered = offered;
  }

  restore() {
    const doubtful = this.tags.restore();
    this.redraw();
    if (doubtful?.tags.length) {
      this.report([`This browser has older tags for ${doubtful.log}, which starts like this log.`], "Load them", doubtful.tags);
    } else this.report(this.ambiguity(this.tags.tags));
  }

  export() {
    const link = document.createElement("a");
    link.href = URL.createObjectURL(new Blob([this.tags.text()], { type: "application/json" }));
    link.download = `${this.tags.log.name.split("/").pop()}.tags.json`;
    link.click();
  }

  async loadFile() {
    const [file] = byId("file").files;
    if (!file) return;
    try {
      if (file.size > LARGEST_FILE) throw new Error(NOT_TAGS);
      this.merge(this.tags.parse(await file.text()));
    } catch (error) {
      this.report([`No tags loaded: ${error instanceof SyntaxError ? NOT_TAGS : /** @type {Error} */ (error).message}.`]);
    }
    byId("file").value = "";
  }

  /** The user's own tags stay until the user says otherwise. @param {TagFile} file */
  merge(file) {
    const conflicts = new Set(this.tags.conflicts(file.tags));
    const sentences = this.load(file.tags.filter((tag) => !conflicts.has(tag)));
    if (this.tags.isDoubtful(file)) sentences.push(`They were made for ${file.log}, which may only start like this log.`);
    if (conflicts.size) sentences.push(`Not loaded, as yours differ: ${conflicts.size}.`);
    this.report(sentences, "Replace mine", [...conflicts]);
  }

  /** @param {Tag[]} tags @returns {string[]} What became of them. */
  load(tags) {
    this.tags.add(tags);
    this.redraw();
    const rows = tags.map((tag) => this.tags.rowOf(tag)).filter(Boolean);
    const strays = tags.length - rows.length;
    const unmatched = strays ? [`Matching no row, and kept for other rankings: ${strays}.`] : [];
    return [`Tags loaded: ${new Set(rows).size}.`, ...unmatched, ...this.ambiguity(tags)];
  }

  /** @param {Tag[]} tags */
  ambiguity(tags) {
    const count = tags.filter((tag) => this.tags.isAmbiguous(tag)).length;
    return count ? [`Older tags that fit several rows, and are on the best of them: ${count}.`] : [];
  }
}
