exports.Cart = class {
  total = 0;

  add(price) {
    this.total += price;
  }

  undo(price) {
    this.total -= price;
  }
};
