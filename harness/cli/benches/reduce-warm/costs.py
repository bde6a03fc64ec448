"""Times a candidate of `reprise reduce` and a plain run of the same test, and prints JSON.

The test runs with a line that notes the time, so both costs are the median gap between two runs, with all
that happens in between. `$TOOLCHAINS` is the folder that `scripts/toolchains.sh` prints.
"""

from __future__ import annotations

import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

HERE = Path(__file__).resolve().parent
TOOLS = Path(os.environ["TOOLCHAINS"])
STATEMENTS, PLAIN_RUNS = 16, 6

JAVA = """package shop;
import java.nio.file.*;
public class LongTest {
    Cart cart = new Cart();
    @org.junit.Before public void note() throws Exception {
        Files.writeString(Path.of(LOG), System.currentTimeMillis() + "\\n", StandardOpenOption.APPEND);
    }
    @org.junit.Test public void sums() {
BODY        org.junit.Assert.assertEquals(-1, cart.total());
    }
}
"""
SCRIPT = """const cart = new Cart();
beforeEach(() => appendFileSync(LOG, `${Date.now()}\\n`));
test("sums", () => {
BODY  expect(cart.total).toBe(-1);
});
"""
JEST = 'const { appendFileSync } = require("fs");\nconst { Cart } = require("./cart");\n'
VITEST = """import { appendFileSync } from "fs";
import { beforeEach, expect, test } from "vitest";
import { Cart } from "./cart";
"""
NODE = """import assert from "node:assert";
import { appendFileSync } from "node:fs";
import { beforeEach, test } from "node:test";
import { Cart } from "../cart.js";
const expect = (actual) => ({ toBe: (expected) => assert.equal(actual, expected) });
"""


class Toolchain(NamedTuple):
    project: str
    file: str
    text: str
    plain: str
    end: str = "true"


GRADLE = "gradle -Dorg.gradle.daemon.registry.base=$PWD/../daemons"
TOOLCHAINS = {
    "gradle": Toolchain(
        "gradle",
        "core/src/test/java/shop/LongTest.java",
        JAVA,
        f"{GRADLE} :core:test --tests shop.LongTest.sums",
        f"{GRADLE} --stop",
    ),
    "jest": Toolchain("node", "packages/cart/long.test.js", JEST + SCRIPT, "cd packages/cart && jest long.test.js"),
    "vitest": Toolchain(
        "node", "packages/typed/long.test.ts", VITEST + SCRIPT, "cd packages/typed && vitest run long.test.ts"
    ),
    "node": Toolchain(
        "node", "packages/bare/checks/long.js", NODE + SCRIPT, "node --test packages/bare/checks/long.js"
    ),
}


def median_gap(log: Path) -> float:
    times = [int(line) for line in log.read_text().split()]
    log.write_text("")
    return statistics.median(later - earlier for earlier, later in zip(times, times[1:]))


def main(name: str) -> None:
    toolchain = TOOLCHAINS[name]
    os.environ["PATH"] = os.pathsep.join([str(TOOLS / "bin"), str(TOOLS / "node_modules/.bin"), os.environ["PATH"]])
    with tempfile.TemporaryDirectory() as folder:
        project, log = shutil.copytree(HERE / toolchain.project, Path(folder, "project")), Path(folder, "log")
        (project / "node_modules").mkdir()
        for package in ["jest", "vitest"]:
            (project / "node_modules" / package).symlink_to(TOOLS / "node_modules" / package)
        log.touch()

        def write(statements: int) -> None:
            # Every statement shows in the failure, so each is tried and none goes.
            body = "".join(f"  cart.add({2**power});\n" for power in range(statements))
            text = toolchain.text.replace("BODY", body).replace("LOG", json.dumps(str(log)))
            (project / toolchain.file).write_text(text)

        write(STATEMENTS)
        reduce = [str(HERE / "reprise"), "reduce", toolchain.file, "--test", "sums", "--search", "ddmin"]
        subprocess.run(reduce, cwd=project, stdout=sys.stderr, check=True)
        warm = median_gap(log)
        for run in range(PLAIN_RUNS):
            write(STATEMENTS - run)
            subprocess.run(["sh", "-c", toolchain.plain], cwd=project, stdout=sys.stderr)
        subprocess.run(["sh", "-c", toolchain.end], cwd=project, stdout=sys.stderr, check=True)
        print(json.dumps({"warm_ms": warm, "plain_ms": median_gap(log)}))


if __name__ == "__main__":
    main(*sys.argv[1:])
