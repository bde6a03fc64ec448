// Vitest's own JSON report shortens the values that an assertion compared, and lacks stray errors.
import { report } from "./report.cjs";

/**
 * @typedef {{ file: string, line: number, column: number }} Place
 * @typedef {{ name?: string, message?: string, stack?: string, stacks?: Place[], expected?: string, actual?: string }} Fault
 * @typedef {{ name: string, mode: string, filepath?: string, tasks?: Task[], result?: { state: string, errors?: Fault[] } }} Task
 */

/** @param {Fault} fault */
function describe({ name = "Error", message = "", stack = "", stacks = [], expected, actual }) {
  const places = stacks.map(({ file, line, column }) => `    at ${file}:${line}:${column}`);
  const frames = places.length > 0 ? places : stack.split("\n").filter((line) => line.startsWith("    at "));
  const isShortened = message.includes("…") && actual !== undefined;
  const values = isShortened ? [`expected: ${expected}`, `actual: ${actual}`] : [];
  return [`${name}: ${message}`, ...values, ...frames].join("\n");
}

/**
 * @param {string} file
 * @param {Task} task
 * @param {string[]} titles
 * @param {Fault} [inherited] that of a hook of a suite around it
 */
function walk(file, task, titles, inherited) {
  const fault = task.result?.errors?.[0] ?? inherited;
  if (task.tasks && (task.tasks.length > 0 || titles.length > 0)) {
    for (const inner of task.tasks) walk(file, inner, [...titles, inner.name], fault);
  } else if (fault && (inherited || task.result?.state === "fail")) {
    report(file, titles, "failed", describe(fault));
  } else if (!task.tasks) {
    report(file, titles, task.result?.state === "pass" ? "passed" : "skipped");
  }
}

export default class {
  isTold = false;

  /**
   * Vitest 3 calls both this and `onFinished`, and other versions one of them.
   * @param {{ task: Task }[]} modules
   * @param {Fault[]} strays
   */
  onTestRunEnd(modules, strays) {
    this.isTold = false;
    this.onFinished(modules.map(({ task }) => task), strays);
    this.isTold = true;
  }

  /**
   * @param {Task[]} files
   * @param {Fault[]} strays
   */
  onFinished(files = [], strays = []) {
    if (this.isTold) return;
    for (const file of files) walk(file.filepath ?? "", file, []);
    for (const stray of strays) report("", [], "failed", describe(stray));
  }
}
