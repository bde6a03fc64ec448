package reprise.tests;

import java.awt.AWTError;
import java.awt.EventQueue;
import java.awt.Toolkit;

/** An event queue gives its threads the class loader that it was made under, so each run needs its own. */
final class FreshEventQueue extends EventQueue {
    private static FreshEventQueue current;

    static void install() {
        try {
            if (current != null) {
                current.pop();
            }
            current = new FreshEventQueue();
            Toolkit.getDefaultToolkit().getSystemEventQueue().push(current);
        } catch (AWTError | LinkageError noToolkit) {
            current = null;
        }
    }
}
