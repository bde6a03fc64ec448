package app;

import static org.junit.Assert.assertEquals;

import org.junit.Test;

public class EditorTest {
    private final Editor editor = new Editor();

    @Test
    public void types() {
        editor.type("a");
        editor.type("b");
        assertEquals("ab", editor.text());
    }

    @Test
    public void undoes() {
        editor.type("a");
        editor.undo();
        assertEquals("", editor.text());
    }
}
