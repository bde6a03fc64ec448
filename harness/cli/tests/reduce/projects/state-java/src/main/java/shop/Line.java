package shop;

import java.util.ArrayDeque;
import java.util.Deque;

/** A queue with a fault: it always says that nobody waits. */
public class Line {
    private final Deque<String> names = new ArrayDeque<>();

    public boolean join(String name) {
        return names.add(name);
    }

    public String serve() {
        return names.poll();
    }

    public String first() {
        return names.peek();
    }

    public int waiting() {
        return 0;
    }
}
