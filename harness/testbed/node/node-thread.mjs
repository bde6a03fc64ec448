// Waits with `node:test` loaded, and then runs one file of tests as a process of its own would.
import { once } from "node:events";
import { pathToFileURL } from "node:url";
import { parentPort, workerData } from "node:worker_threads";

Error.stackTraceLimit = 100;
await Promise.all([import("node:assert"), import("node:test")]);
if (parentPort) await once(parentPort, "message");
await import(pathToFileURL(workerData).href);
