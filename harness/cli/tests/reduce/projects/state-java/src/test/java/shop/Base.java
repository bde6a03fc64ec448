package shop;

import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertTrue;

import org.junit.Test;

public abstract class Base {
    private final Line line = new Line();

    @Test
    public void waits() {
        Line other = new Line();
        other.join("Zoe");
        String name = "Ada"; // stays
        line.join(name); // stays
        assertTrue(line.join("Bob")); // stays
        assertEquals("Ada", line.first());
        assertEquals("Ada", line.serve()); // stays
        assertEquals(1, line.waiting()); // stays
    }
}
