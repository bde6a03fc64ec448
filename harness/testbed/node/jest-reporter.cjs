"use strict";
const { report } = require("./report.cjs");

/**
 * @typedef {{ ancestorTitles: string[], title: string, status: string, failureMessages: string[] }} Case
 * @typedef {{ testFilePath: string, testResults: Case[], testExecError?: { message: string }, failureMessage?: string }} File
 */

module.exports = class {
  /**
   * @param {unknown} _test
   * @param {File} file
   */
  onTestResult(_test, { testFilePath, testResults, testExecError, failureMessage }) {
    for (const { ancestorTitles, title, status, failureMessages } of testResults) {
      const verdict = status === "passed" || status === "failed" ? status : "skipped";
      report(testFilePath, [...ancestorTitles, title], verdict, failureMessages[0]);
    }
    if (testExecError) report(testFilePath, [], "failed", testExecError.message || failureMessage);
  }
};
