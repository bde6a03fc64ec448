package reprise.equiv;

import java.util.List;
import reprise.probe.Hazard;

/** What the worker sends for each request. {@code connection.rs} has the same types. */
sealed interface Reply {
    record Done(Object answer, List<Unruly> unruly, long work) implements Reply { }

    record Failed(String message) implements Reply { }

    /** The worker's last words. The op and the observer are those under way, or null. */
    record Halted(Hazard hazard, boolean inScenario, Integer op, String observer) implements Reply { }

    record Unruly(int op, Hazard hazard) { }
}
