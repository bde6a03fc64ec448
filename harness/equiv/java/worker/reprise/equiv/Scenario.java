package reprise.equiv;

import java.util.ArrayList;
import java.util.List;

/** A way to build the target's receiver and arguments, and what the target does with them. */
final class Scenario {
    /** How a step of the set-up fared. */
    enum Step { WORKED, THREW, SKIPPED }

    /** A scenario as Reprise sends it. */
    record Plan(Program setup, int[] roots, int[] parts, Program afterwards, boolean isExtreme) { }

    final Program setup;
    final int[] roots;

    /** The slots of other objects of the set-up, which the caller still holds after the target. */
    final int[] parts;

    /** Calls on the roots, the result and the parts after the target, which tell a view from a copy. */
    final Program afterwards;

    /** Whether even a sound call may not end in it: it has huge numbers, or an object inside itself. */
    boolean isExtreme;

    /** The bound on each call; zero for the machine's own. */
    long fuel;

    /** The fuel that the target takes. */
    long fuelUsed;

    /** Not null if the set-up goes on after a step that throws. It then tells how each step fared. */
    Step[] steps;

    /** The class of what the last such step threw. */
    Class<?> lastThrown;

    /** The class of what the target throws, or null. */
    Class<?> thrown;

    /** Hashes from a look in depth: the state before the target, its result, and all that it does. */
    long deepStateBefore;
    long deepValue;
    long outcome;

    /** The roots and the result as the target left them. */
    Object[] expected;

    /** For each of those, whether its own equals holds between two runs; null until there has been a second. */
    boolean[] trustsEquals;

    /** Whether the target has repeated itself often enough to blame a difference on another program. */
    boolean isSteady;

    /** What a search aims for; null until a search uses the scenario. */
    Evaluator.Goal goal;
    FieldEvaluator.Ending ending;

    Scenario(Plan plan) {
        setup = plan.setup;
        roots = plan.roots;
        parts = plan.parts;
        afterwards = plan.afterwards;
        isExtreme = plan.isExtreme;
    }

    static List<Scenario> of(Plan[] plans) {
        List<Scenario> scenarios = new ArrayList<>();
        for (Plan plan : plans) {
            scenarios.add(new Scenario(plan));
        }
        return scenarios;
    }
}
