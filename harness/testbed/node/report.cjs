// The report that all three runners' reporters write: a line of JSON for each test.
"use strict";
const { appendFileSync } = require("node:fs");

/**
 * A failure with no titles is that of a whole file, and one with no file that of the whole run.
 * @param {string} file
 * @param {string[]} titles those of its suites, then its own
 * @param {"passed" | "failed" | "skipped"} status
 * @param {string} failure as an error's `stack` has it
 */
exports.report = (file, titles, status, failure = "") => {
  const whole = [file, failure, ...titles].map((text) => Buffer.from(String(text)).toString());
  const line = { file: whole[0], failure: whole[1], titles: whole.slice(2), status };
  appendFileSync(process.env.REPRISE_REPORT ?? "", `${JSON.stringify(line)}\n`);
};
