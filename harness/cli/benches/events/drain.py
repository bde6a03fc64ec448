"""Times Drain3 on a log, without its start-up, and prints a line of metrics."""

import json
import sys
import time

from drain3 import TemplateMiner  # type: ignore[import-not-found]
from drain3.masking import MaskingInstruction  # type: ignore[import-not-found]
from drain3.template_miner_config import TemplateMinerConfig  # type: ignore[import-not-found]


def main(path: str, mode: str) -> None:
    config = TemplateMinerConfig()
    if mode == "masked":
        config.masking_instructions = [MaskingInstruction(r"\d+", "NUM")]
    miner = TemplateMiner(config=config)
    lines = 0
    start = time.perf_counter()
    with open(path, errors="replace") as log:
        for line in log:
            miner.add_log_message(line.rstrip())
            lines += 1
    print(json.dumps({"mining_seconds": time.perf_counter() - start, "lines": lines}))


if __name__ == "__main__":
    main(*sys.argv[1:])
