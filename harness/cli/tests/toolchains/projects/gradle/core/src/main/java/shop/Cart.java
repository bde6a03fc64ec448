package shop;

public class Cart {
    private int total;

    public void add(int price) {
        total += price;
    }

    public void undo(int price) {
        total -= price;
    }

    public int total() {
        return total;
    }
}
