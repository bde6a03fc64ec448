const { Cart } = require("@shop/cart");

describe("Cart", () => {
  test.each([1, 2])("adds %i (or so)", (price) => {
    const cart = new Cart();
    cart.add(price);
    expect(cart.total).toBe(price);
  });

  test("undoes", () => {
    const cart = new Cart();
    cart.undo(2);
    expect(cart.total).toBe(-2);
  });

  test('has a "total"', () => {
    const other = new Cart();
    other.add(5);
    expect(other.total).toBe(5);
    const cart = new Cart(); // stays
    cart.add(Number(process.env.SHOP_OPENS)); // stays
    expect(cart.total).toBe(3); // stays
    cart.add(1);
  });
});

describe("Another cart", () => {
  test('has a "total"', () => {
    expect(new Cart().total).toBe(0);
  });
});
