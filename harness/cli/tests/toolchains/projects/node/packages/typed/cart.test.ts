import { describe, expect, it } from "vitest";
import { Cart } from "./cart";

interface Row {
  price: number;
}

describe(Cart, () => {
  it("adds", () => {
    const cart = new Cart();
    cart.add(1);
    expect(cart.total).toBe(1);
  });

  it("undoes", () => {
    const cart = new Cart();
    cart.undo(2);
    expect(cart.total).toBe(-2);
  });

  it.each<Row>([{ price: 3 }, { price: 9 }, { price: 3 }])("sums $price", async ({ price }) => {
    const other: Cart = new Cart();
    other.add(5);
    const cart: Cart = new Cart(); // stays
    cart.add(await Promise.resolve(price)); // stays
    expect(cart.total).toBe(3); // stays
    cart.add(1);
  });
});
