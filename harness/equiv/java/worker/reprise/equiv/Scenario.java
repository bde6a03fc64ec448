package reprise.equiv;

import reprise.wire.Request;

/** A way to build the target's receiver and arguments, and what the target does with them. */
final class Scenario {
    final Program setup;
    final int[] roots;

    /** Calls on the roots and the result after the target, which tell a view from a copy. */
    final Program afterwards;

    /** The class of what the target throws, or null. */
    Class<?> thrown;

    /** Hashes from a look in depth: the state before the target, its result, and all that it does. */
    long deepStateBefore;
    long deepValue;
    long outcome;

    /** The roots and the result as the target left them, where their own equals is usable. */
    Object[] expected;

    /** What a search aims for; null until a search uses the scenario. */
    Evaluator.Goal goal;

    Scenario(Request request) {
        setup = Program.read(request);
        roots = request.integers();
        afterwards = Program.read(request);
    }
}
