// The user's tags: which row has which, and how they are stored and exchanged.

/**
 * @typedef {{type: string, lines: number[], component: string, anomaly: number,
 *   deleted: string[], inserted: string[], replaced: string[], replacing: string[]}} Row
 * @typedef {{type: string, lines: number[], component?: string, events?: string[], occurrence?: number}} Name
 *   A row by what it says and not by its rank, so that a tag outlasts a new ranking.
 *   Reprise 0.1 wrote only the type and the lines.
 * @typedef {Name & {tag: string}} Tag
 * @typedef {{log: string, id: string, checksum?: string, tags: Tag[]}} TagFile
 * @typedef {{name: string, id: string, id_is_whole: boolean, checksum: string}} Log
 */

export const TAGS = ["failure cause", "failure", "maybe related", "wrong"];
export const SETTLED = "already interpreted";
export const NOT_TAGS = "this is not a file of tags";
const TAGS_FORMAT = 1;

/** @param {Name} name */
const placeOf = (name) => JSON.stringify([name.type, name.lines]);

/** @param {Name} name */
const keyOf = (name) => JSON.stringify([name.type, name.lines, name.component, name.events, name.occurrence]);

/** @param {Name} a @param {Name} b */
const haveSameEvents = (a, b) => JSON.stringify(a.events) === JSON.stringify(b.events);

/** @param {any} tag */
const isTag = (tag) => TAGS.includes(tag?.tag) && Array.isArray(tag.lines);

export class Tags {
  /** @param {Row[]} rows Best first. @param {Log} log */
  constructor(rows, log) {
    this.log = log;
    this.storageKey = `reprise-explain-${log.id}-${log.checksum}`;
    /** @type {Map<Row, Name>} */
    this.names = new Map();
    /** @type {Map<string, {row: Row, name: Name}[]>} */
    this.places = new Map();
    for (const row of rows) this.register(row);
    /** @type {Tag[]} Also those that match no row here, since they may under another ranking. */
    this.tags = [];
    /** @type {Map<Row, string>} */
    this.tagged = new Map();
    /** @type {Set<number>} */
    this.settled = new Set();
    /** Stored tags that this page cannot read are not overwritten. */
    this.mayStore = true;
    this.isUnsaved = false;
  }

  /** @param {Row} row */
  register(row) {
    const { type, lines, component } = row;
    const events = [...row.deleted, ...row.inserted, ...row.replaced, ...row.replacing];
    const name = { type, lines, component, events, occurrence: 1 };
    const others = this.places.get(placeOf(name)) ?? [];
    name.occurrence += others.filter((other) => other.name.component === component && haveSameEvents(other.name, name)).length;
    this.names.set(row, name);
    this.places.set(placeOf(name), [...others, { row, name }]);
  }

  /** @param {Tag} tag @returns {Row | undefined} Of the rows with its type and lines, the most alike. */
  rowOf(tag) {
    const candidates = this.places.get(placeOf(tag)) ?? [];
    if (!tag.events) return candidates[0]?.row;
    const withEvents = candidates.filter(({ name }) => haveSameEvents(name, tag));
    const inComponent = (/** @type {{name: Name}} */ { name }) => name.component === tag.component;
    const exact = withEvents.find((other) => inComponent(other) && other.name.occurrence === tag.occurrence);
    return (exact ?? withEvents[0] ?? candidates.find(inComponent))?.row;
  }

  /** @param {Tag} tag @returns {boolean} Whether it says too little to choose among several rows. */
  isAmbiguous(tag) {
    return !tag.events && (this.places.get(placeOf(tag))?.length ?? 0) > 1;
  }

  /** @param {Tag} tag @returns {Row | string} Equal for tags that compete for one row. */
  targetOf(tag) {
    return this.rowOf(tag) ?? keyOf(tag);
  }

  /** @param {Row} row @returns {string} Its tag, or that another one of its anomaly has a tag. */
  of(row) {
    return this.tagged.get(row) ?? (this.settled.has(row.anomaly) ? SETTLED : "");
  }

  /** @param {Row} row @param {string} [tag] */
  set(row, tag) {
    const [others, name] = [this.tags.filter((other) => this.rowOf(other) !== row), this.names.get(row)];
    this.use(tag && name ? [...others, { ...name, tag }] : others);
    this.store();
  }

  /** @param {Tag[]} tags @returns {Tag[]} Those that would change a tag of the user's. */
  conflicts(tags) {
    const own = new Map(this.tags.map((tag) => [this.targetOf(tag), tag.tag]));
    return tags.filter((tag) => (own.get(this.targetOf(tag)) ?? tag.tag) !== tag.tag);
  }

  /** @param {Tag[]} tags They replace those of the same rows. */
  add(tags) {
    const targets = new Set(tags.map((tag) => this.targetOf(tag)));
    this.use([...this.tags.filter((tag) => !targets.has(this.targetOf(tag))), ...tags]);
    this.store();
  }

  /** @param {Tag[]} tags */
  use(tags) {
    this.tags = tags;
    this.tagged.clear();
    for (const tag of tags) {
      const row = this.rowOf(tag);
      if (row) this.tagged.set(row, tag.tag);
    }
    // A wrong interpretation leaves its anomaly open.
    this.settled = new Set([...this.tagged].filter(([, tag]) => tag !== "wrong").map(([row]) => row.anomaly));
  }

  text() {
    const { name, id, checksum } = this.log;
    return JSON.stringify({ format: TAGS_FORMAT, log: name, id, checksum, tags: this.tags }, null, 2);
  }

  /** Throws unless it is a file of tags for this log. @param {string} text @returns {TagFile} */
  parse(text) {
    const file = JSON.parse(text);
    if (file?.format > TAGS_FORMAT) throw new Error(`they have format ${file.format}; use a newer Reprise`);
    if (!Array.isArray(file?.tags) || !file.tags.every(isTag)) throw new Error(NOT_TAGS);
    const isOfThisLog = file.id === this.log.id && (file.checksum ?? this.log.checksum) === this.log.checksum;
    if (!isOfThisLog) throw new Error(`they belong to another log, ${file.log}`);
    return file;
  }

  /** @param {TagFile} file @returns {boolean} Whether it may be of another log that starts like this one. */
  isDoubtful(file) {
    return !file.checksum && !this.log.id_is_whole && file.log !== this.log.name;
  }

  /** Reads the browser's storage. @returns {TagFile | undefined} What it has, if that is doubtful and so not used. */
  restore() {
    if (this.isUnsaved) return undefined;
    this.use([]);
    this.mayStore = true;
    let own;
    try {
      own = localStorage.getItem(this.storageKey);
      // The key of Reprise 0.1, which logs with the same start share. It is only read.
      const text = own ?? localStorage.getItem(`reprise-explain-${this.log.id}`);
      if (!text) return undefined;
      const file = this.parse(text);
      if (this.isDoubtful(file)) return file;
      this.use(file.tags);
    } catch {
      this.mayStore = !own;
    }
    return undefined;
  }

  store() {
    this.isUnsaved = true;
    if (!this.mayStore) return;
    try {
      localStorage.setItem(this.storageKey, this.text());
      this.isUnsaved = false;
    } catch {
      // Storage is full or forbidden, which `isUnsaved` tells.
    }
  }
}
