package app;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.logging.Logger;

public class Editor {
    private static final Logger LOG = Logger.getLogger("editor");
    private final Deque<String> history = new ArrayDeque<>();
    private String text = "";
    private int edits;

    public void type(String more) {
        LOG.fine("typed " + more);
        history.push(text);
        text += more;
        edits++;
    }

    public void undo() {
        if (history.isEmpty()) {
            throw new IllegalStateException("nothing to undo");
        }
        String before = history.pop();
        text = before;
    }

    public void clear() {
        text = "";
    }

    public String text() {
        return text;
    }
}
