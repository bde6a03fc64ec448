// A reporter for `node --test`, whose events come in the order of the text, a suite's end last.
import { resolve } from "node:path";
import { inspect } from "node:util";
import { report } from "./report.cjs";

/**
 * @typedef {Error & { cause?: unknown, failureType?: string }} Wrapper
 * @typedef {{ name: string, nesting: number, file?: string, message?: string, skip?: unknown, todo?: unknown, details?: { type?: string, error?: Wrapper } }} Data
 * @typedef {{ file: string, titles: string[], failure: string }} Failed
 */

/** @param {Wrapper} [error] */
function describe(error) {
  const cause = error?.cause ?? error;
  if (!(cause instanceof Error)) return typeof cause === "string" ? cause : inspect(cause);
  const frames = (cause.stack ?? "").split("\n").filter((line) => line.startsWith("    at "));
  return [`${cause.name}: ${cause.message}`, ...frames].join("\n");
}

/** @param {AsyncIterable<{ type: string, data: Data }>} events */
export default async function* reporter(events) {
  /** @type {{ title: string, failure?: string }[]} */
  const open = [];
  let [file, printed] = ["", ""];
  for await (const { type, data } of events) {
    if (type === "test:stderr") printed += `${data.message?.trimEnd()}\n`;
    if (type === "test:start") {
      open.splice(data.nesting, open.length, { title: data.name });
      if (data.nesting === 0) file = data.file ?? "";
    }
    if (type !== "test:pass" && type !== "test:fail") continue;
    const titles = open.slice(0, data.nesting + 1).map(({ title }) => title);
    const error = data.details?.error;
    const isFile = data.nesting === 0 && resolve(data.name) === file;
    if (type === "test:fail" && !data.todo) {
      const inner = error?.failureType === "subtestsFailed" ? open[data.nesting].failure : undefined;
      const failure = isFile ? printed || describe(error) : (inner ?? describe(error));
      for (const around of open.slice(0, data.nesting)) around.failure ??= failure;
      if (data.details?.type !== "suite" || !inner) report(file, isFile ? [] : titles, "failed", failure);
    } else if (!isFile && data.details?.type !== "suite") {
      report(file, titles, data.skip || data.todo ? "skipped" : "passed");
    }
    if (isFile) printed = "";
  }
  yield "";
}
