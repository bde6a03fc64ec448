const assert = require("node:assert");
const { describe, it } = require("node:test");

describe("a list", () => {
  it("adds up", async () => {
    const other = [1];
    assert.strictEqual(other.length, 1);
    const list = []; // stays
    if (other.length) {
      list.push(3); // stays
    }
    await Promise.resolve();
    assert.strictEqual(list[0], 4); // stays
    list.pop();
  });
});
