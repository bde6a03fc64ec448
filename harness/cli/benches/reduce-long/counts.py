"""Turns the JSON of `reprise reduce` into a line of metrics."""

import json
import sys

result = json.load(sys.stdin)
print(json.dumps({"left": result["statements"] - len(result["removed"]), "evaluations": result["evaluations"]}))
