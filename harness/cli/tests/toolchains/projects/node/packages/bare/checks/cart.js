import assert from "node:assert";
import { describe, it, test } from "node:test";
import { Cart } from "../cart.js";

describe("Cart", () => {
  it("adds", () => {
    const cart = new Cart();
    cart.add(1);
    assert.equal(cart.total, 1);
  });

  it("undoes", () => {
    const cart = new Cart();
    cart.undo(2);
    assert.equal(cart.total, -2);
  });
});

test("a till", async (t) => {
  await t.test("has a total", () => {
    const other = new Cart();
    other.add(5);
    const cart = new Cart(); // stays
    cart.add(9); // stays
    assert.equal(cart.total, 3); // stays
    cart.add(1);
  });
});
