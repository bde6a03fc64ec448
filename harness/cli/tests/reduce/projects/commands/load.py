"""Fails on JSON that has an item with a negative price."""

import json
import sys

with open(sys.argv[1], encoding="utf-8-sig") as file:
    items = json.load(file).get("items", [])
if any(item.get("price", 0) < 0 for item in items):
    sys.exit("negative price")
