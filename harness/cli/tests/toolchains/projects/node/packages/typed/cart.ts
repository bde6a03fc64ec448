export class Cart {
  total = 0;

  add(price: number): number {
    this.total += price;
    return this.total;
  }

  undo(price: number): void {
    this.total -= price;
  }
}
