package reprise.observe;

import java.util.List;

/** A cross-checking oracle: a method and its equivalent, run on equal objects, must do the same. */
public final class CrossCheck {
    /** Builds the receiver and the arguments afresh. */
    public interface Scenario {
        Object[] build() throws Throwable;
    }

    /** The method or its equivalent, on what a scenario built. */
    public interface Call {
        Object on(Object[] roots) throws Throwable;
    }

    private final List<String> names;
    private final Snapshot snapshot = new Snapshot();

    /**
     * @param names what the receiver and the arguments are called in messages
     * @param ignoredObservers observers that vary from run to run, or that change the object
     */
    public CrossCheck(List<String> names, List<String> ignoredObservers) {
        this.names = names;
        snapshot.ignore(ignoredObservers);
    }

    /** Fails unless both calls return the same and leave the same state, or throw the same class. */
    public void assertSame(Scenario scenario, Call method, Call equivalent) throws Throwable {
        Trace expected = new Trace();
        Trace actual = new Trace();
        if (observe(scenario, method, expected) != observe(scenario, equivalent, actual)) {
            String[] difference = expected.difference(actual);
            throw new AssertionError(difference == null ? "the results or the states differ in kind"
                    : difference[0] + " is " + difference[1] + " after the method, but " + difference[2]
                            + " after its equivalent");
        }
    }

    private long observe(Scenario scenario, Call call, Trace trace) throws Throwable {
        Object[] roots = scenario.build();
        Object result;
        snapshot.listener = trace;
        try {
            result = call.on(roots);
        } catch (Exception | AssertionError e) {
            trace.root("the exception");
            return snapshot.of(e.getClass());
        }
        snapshot.begin(roots, true);
        long hash = 0;
        for (int i = 0; i < roots.length; i++) {
            trace.root(names.get(i));
            hash = Snapshot.mix(hash, snapshot.of(roots[i]));
        }
        trace.root("the result");
        hash = Snapshot.mix(hash, snapshot.of(result));
        int alias = snapshot.alias(result, roots);
        trace.root("the identity of the result");
        return Snapshot.mix(hash, snapshot.of(alias == 0 ? "its own" : names.get(alias - 1)));
    }
}
