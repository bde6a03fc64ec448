// Keeps a runner loaded, and runs one file of tests whenever Reprise sends a frame.
// The arguments are the runner's name, the file, and the options of a plain run.
import { once } from "node:events";
import { realpathSync } from "node:fs";
import { createRequire } from "node:module";
import { connect } from "node:net";
import { pathToFileURL } from "node:url";
import { parseArgs } from "node:util";
import vm from "node:vm";
import { Worker } from "node:worker_threads";
import { report } from "./report.cjs";

const [name, file, ...options] = process.argv.slice(2);
const require = createRequire(realpathSync(file));

/** Jest compiles itself anew for each run. Cached code cannot `import()`, so such a file goes without. */
function cacheCompiledPackages() {
  const [compile, cache] = [vm.compileFunction, new Map()];
  vm.compileFunction = (code, parameters, settings) => {
    const cachedData = cache.get(code);
    const produceCachedData = !cachedData && settings?.filename?.includes("node_modules") && !code.includes("import(");
    const compiled = compile(code, parameters, { ...settings, cachedData, produceCachedData });
    if (produceCachedData) cache.set(code, compiled.cachedData);
    return compiled;
  };
}

/** @returns {Promise<() => Promise<unknown>>} */
async function jest() {
  cacheCompiledPackages();
  const { runCLI } = require("jest");
  const given = Object.entries(parseArgs({ args: options, strict: false }).values);
  const values = Object.fromEntries(given.map(([key, value]) => [key, value === "false" ? false : value]));
  // `noStackTrace` only spares the drawing of a failure; our reporter still gets its stack.
  const settings = { ...values, reporters: [values.reporters], noStackTrace: true, $0: "jest", _: [file] };
  return () => runCLI(settings, [process.cwd()]);
}

/** @returns {Promise<() => Promise<unknown>>} */
async function vitest() {
  Object.assign(process.env, { TEST: "true", VITEST: "true", NODE_ENV: process.env.NODE_ENV ?? "test" });
  const { createVitest, parseCLI } = await import(pathToFileURL(require.resolve("vitest/node")).href);
  // A thread starts faster than a process. A test that cannot run in one fails otherwise, and so goes plainly.
  const parsed = parseCLI(["vitest", "run", "--pool=threads", ...options]).options;
  const runner = await createVitest("test", { ...parsed, watch: false });
  await (runner.standalone ?? runner.init).call(runner);
  const isBefore3 = !runner.runTestSpecifications;
  const specifications = await (isBefore3 ? runner.globTestFiles([file]) : runner.globTestSpecifications([file]));
  return () => {
    if (isBefore3) {
      for (const project of runner.projects) project.server.moduleGraph.onFileChange(file);
      return runner.runFiles(specifications, false);
    }
    runner.invalidateFile(file);
    return runner.runTestSpecifications(specifications);
  };
}

/** Each run has a thread, which loads `node:test` while the one before it runs. */
function nodeTest() {
  const start = () => {
    const execArgv = [...process.execArgv, ...options.filter((option) => option.startsWith("--test-"))];
    const thread = new Worker(new URL("node-thread.mjs", import.meta.url), { execArgv, workerData: file });
    thread.on("error", (error) => report(file, [], "failed", error?.stack ?? String(error)));
    return thread;
  };
  let next = start();
  return () => {
    const thread = next;
    thread.postMessage("run", []);
    next = start();
    return once(thread, "exit").catch(() => {});
  };
}

const starters = new Map(Object.entries({ jest, vitest, "node:test": nodeTest }));
const run = await starters.get(name)?.();
const socket = connect(process.env.REPRISE_SOCKET ?? "");
// Both ways, a frame is empty: only its length of 0.
for await (const _ of socket) {
  await run?.();
  socket.write(Buffer.alloc(4));
}
process.exit();
