package reprise.equiv;

import java.util.Arrays;
import reprise.observe.Snapshot;

/** The inner loop of both searches: many programs on a few scenarios, with a quick look at each. */
final class Evaluator {
    record Goal(long stateBefore, long state, long value, Features stateFeatures, Features valueFeatures) { }

    record Observation(int bits, long values, long states) { }

    /** In thousandths of a part. */
    record Distance(long states, long values) { }

    /** What holds of a program in every scenario. Reprise knows these bits. */
    private static final int RETURNS = 1;
    private static final int KEEPS_STATE = 2;
    private static final int GOAL_STATE = 4;
    private static final int GOAL_VALUE = 8;
    private static final int IS_ROOT_OR_NULL = 16;
    private static final int UNSTABLE = 32;

    /** Worse than any wrong answer of a usual size. */
    private static final double THROW_DISTANCE = 50;

    private final Machine machine;
    private final Referee referee;

    /** Of the last run. The roots are null if there was none. */
    private Object[] roots;
    private Object result;

    Evaluator(Machine machine, Referee referee) {
        this.machine = machine;
        this.referee = referee;
    }

    /**
     * For each program: its bits, and digests of its values and states. The digests are sums over
     * the scenarios, so that Reprise can add a scenario later.
     */
    Observation[] observe(Program[] programs, int[] ids, boolean repeat) {
        Scenario[] scenarios = prepare(ids);
        Observation[] observations = new Observation[programs.length];
        long[] earlier = new long[programs.length];
        for (int i = 0; repeat && i < earlier.length; i++) {
            run(programs[i], scenarios[0]);
            earlier[i] = roots == null || machine.thrown != null ? 0 : machine.value(result, roots, false);
        }
        if (repeat) {
            Machine.awaitTick();
        }
        for (int i = 0; i < earlier.length; i++) {
            int bits = machine.usesUnruly(programs[i]) || repeat && earlier[i] == 0 ? 0 : UNSTABLE - 1;
            long values = 0;
            long states = 0;
            for (int k = 0; k < ids.length && (bits & RETURNS) != 0; k++) {
                Goal goal = scenarios[k].goal;
                run(programs[i], scenarios[k]);
                if (roots == null || machine.thrown != null) {
                    bits = 0;
                    break;
                }
                // The value comes first, as in a goal: a result may be an iterator over an argument.
                long value = machine.value(result, roots, false);
                boolean huge = machine.snapshot.truncated;
                long state = machine.state(roots, false);
                if (huge && value != goal.value || machine.snapshot.truncated && state != goal.state && state != goal.stateBefore) {
                    // Whatever was built on it would be slow, or never end.
                    bits = 0;
                    break;
                }
                boolean plain = result == null || machine.snapshot.alias(result, roots) != 0;
                bits &= RETURNS | (state == goal.stateBefore ? KEEPS_STATE : 0) | (state == goal.state ? GOAL_STATE : 0)
                        | (value == goal.value ? GOAL_VALUE : 0) | (plain ? IS_ROOT_OR_NULL : 0);
                bits = repeat && k == 0 && value != earlier[i] ? UNSTABLE : bits;
                values += Snapshot.mix(Snapshot.mix(ids[k], value), result == null ? 0 : result.getClass().getName().hashCode());
                states += Snapshot.mix(ids[k], state);
            }
            observations[i] = new Observation(bits, values, states);
        }
        return observations;
    }

    /** For each program: whether it reaches the goal's state, and its value too if asked. */
    boolean[] probe(Program[] programs, int[] ids, boolean needsValue) {
        Scenario[] scenarios = prepare(ids);
        boolean[] reached = new boolean[programs.length];
        for (int i = 0; i < programs.length; i++) {
            Program program = programs[i];
            boolean reaches = !machine.usesUnruly(program);
            for (int k = 0; k < scenarios.length && reaches; k++) {
                Goal goal = scenarios[k].goal;
                run(program, scenarios[k]);
                reaches = roots != null && machine.thrown == null && (!needsValue || machine.value(result, roots, false) == goal.value)
                        && machine.state(roots, false) == goal.state;
            }
            reached[i] = reaches;
        }
        return reached;
    }

    /** For each program: how far its states and its values are from the goal's, summed over the scenarios. */
    Distance[] distance(Program[] programs, int[] ids, boolean graded) {
        Scenario[] scenarios = prepare(ids);
        Distance[] distances = new Distance[programs.length];
        for (int i = 0; i < programs.length; i++) {
            Program program = programs[i];
            double states = 0;
            double values = 0;
            for (Scenario scenario : scenarios) {
                run(program, scenario);
                if (roots == null || machine.thrown != null) {
                    states += THROW_DISTANCE;
                    continue;
                }
                Goal goal = scenario.goal;
                Goal reached = look(0);
                // Unequal hashes can have equal features: a copy in place of the receiver, say.
                values += reached.value == goal.value ? 0 : Math.max(0.5, reached.valueFeatures.distance(goal.valueFeatures, graded));
                states += reached.state == goal.state ? 0 : Math.max(0.5, reached.stateFeatures.distance(goal.stateFeatures, graded));
            }
            distances[i] = new Distance(Math.round(1000 * states), Math.round(1000 * values));
        }
        return distances;
    }

    private void run(Program program, Scenario scenario) {
        if (machine.usesUnruly(program)) {
            roots = null;
            return;
        }
        machine.steadily(() -> {
            roots = machine.build(scenario);
            result = machine.run(program, roots);
            return true;
        });
    }

    private Scenario[] prepare(int[] ids) {
        Scenario[] scenarios = Arrays.stream(ids).mapToObj(machine.scenarios::get).toArray(Scenario[]::new);
        for (Scenario scenario : scenarios) {
            if (scenario.goal == null) {
                long usual = machine.fuelLimit;
                machine.begin(Machine.MOST_FUEL);
                long before = machine.state(machine.build(scenario), false);
                roots = machine.build(scenario);
                result = machine.run(referee.target, roots);
                scenario.goal = look(before);
                machine.begin(usual);
            }
        }
        return scenarios;
    }

    private Goal look(long stateBefore) {
        Features stateFeatures = new Features();
        Features valueFeatures = new Features();
        machine.snapshot.listener = valueFeatures;
        long value = machine.value(result, roots, false);
        machine.snapshot.listener = stateFeatures;
        long state = machine.state(roots, false);
        machine.snapshot.listener = null;
        return new Goal(stateBefore, state, value, stateFeatures, valueFeatures);
    }
}
