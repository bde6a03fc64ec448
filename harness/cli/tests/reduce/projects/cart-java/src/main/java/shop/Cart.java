package shop;

import java.util.ArrayList;
import java.util.List;

/** It charges for at most three of an item, and accepts items after it is closed. */
public class Cart implements AutoCloseable {
    public final List<String> notes = new ArrayList<>();
    private int total;

    public void add(int price, int count) {
        if (price < 0) {
            throw new IllegalArgumentException("bad item");
        }
        if (count < 0) {
            throw new IllegalArgumentException("bad item");
        }
        total += price * Math.min(count, 3);
    }

    public int total() {
        return total;
    }

    @Override
    public void close() {
        notes.add("closed");
    }
}
