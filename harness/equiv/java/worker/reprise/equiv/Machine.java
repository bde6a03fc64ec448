package reprise.equiv;

import java.lang.reflect.AccessibleObject;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import reprise.observe.Snapshot;

/** Runs programs on real objects. Each run builds its objects anew, so nothing is ever cloned. */
final class Machine {
    /** An exception costs about as much time as this many calls. */
    private static final int THROW_COST = 30;
    private static final int CALL_COST = 3;

    final Snapshot snapshot = new Snapshot();
    final Output output = new Output();
    final List<Op> ops = new ArrayList<>();
    final List<Supplier<Object>> constants = new ArrayList<>();
    final List<Scenario> scenarios = new ArrayList<>();

    /** The ops that were unruly during this request. */
    final Map<Integer, Hazard> hazards = new LinkedHashMap<>();

    /** What the last run threw, or null. */
    Throwable thrown;

    /** The hazard of the last run, or null. */
    Hazard hazard;

    StaticState statics;
    long work;

    /** Progress, for the watchdog: the runs so far, whether the referee has them, and the op under way. */
    volatile long executions;
    boolean inScenario;
    int op = -1;

    private final Map<AccessibleObject, AccessibleObject> members = new HashMap<>();

    /** One reflective object for each member, so that the JVM optimises each only once. */
    @SuppressWarnings("unchecked")
    <T extends AccessibleObject> T shared(T member) {
        member.trySetAccessible();
        return (T) members.computeIfAbsent(member, same -> same);
    }

    /** The scenario's receiver and arguments; null if building them throws. */
    Object[] build(Scenario scenario) {
        Object[] slots = new Object[scenario.setup.steps()];
        if (!execute(scenario.setup, slots, 0)) {
            return null;
        }
        Object[] roots = new Object[scenario.roots.length];
        for (int i = 0; i < roots.length; i++) {
            roots[i] = operand(scenario.roots[i], slots);
        }
        output.hash = 0;
        return roots;
    }

    /** Runs a program on its inputs. Afterwards {@link #thrown} says whether the result counts. */
    Object run(Program program, Object[] inputs) {
        if (inputs == null) {
            return null;
        }
        Object[] slots = Arrays.copyOf(inputs, inputs.length + program.steps());
        return execute(program, slots, inputs.length) ? operand(program.result(), slots) : null;
    }

    /** The hash of the roots, and of what has been printed since they were built. */
    long state(Object[] roots, boolean inDepth) {
        long hash = output.hash;
        snapshot.begin(roots, inDepth);
        for (int i = 0; i < roots.length; i++) {
            if (snapshot.listener != null) {
                snapshot.listener.enter(null, i);
            }
            hash = Snapshot.mix(hash, snapshot.of(roots[i]));
            if (snapshot.listener != null) {
                snapshot.listener.leave(hash);
            }
        }
        return hash;
    }

    /** The hash of a result, with which root it is, if any. */
    long value(Object result, Object[] roots, boolean inDepth) {
        int alias = snapshot.alias(result, roots);
        snapshot.begin(roots, inDepth);
        return alias != 0 ? alias : snapshot.of(result);
    }

    /** The operands of the step at {@code at}. */
    Object[] operands(int[] code, int at, Object[] slots) {
        Object[] operands = new Object[code[at + 1]];
        for (int i = 0; i < operands.length; i++) {
            operands[i] = operand(code[at + 2 + i], slots);
        }
        return operands;
    }

    /** Applies one op, and notes what it throws and whether it is unruly. */
    Object apply(int index, Object[] operands) {
        thrown = null;
        hazard = null;
        op = index;
        work += CALL_COST;
        if (Guard.tripped != null) {
            Guard.tripped = null;
            Thread.interrupted();
        }
        Object result = null;
        try {
            result = ops.get(index).apply(operands);
        } catch (Throwable e) {
            thrown = e;
            work += THROW_COST;
            hazard = e instanceof OutOfMemoryError ? Hazard.MEMORY
                    : e instanceof StackOverflowError ? Hazard.STACK : null;
        }
        if (Guard.tripped != null) {
            hazard = Guard.tripped;
            thrown = new IllegalStateException();
        }
        if (hazard != null) {
            hazards.putIfAbsent(index, hazard);
        }
        op = -1;
        return result;
    }

    /** Whether a program uses an op that has been unruly during this request. */
    boolean usesUnruly(Program program) {
        int[] code = program.code();
        for (int at = 0; !hazards.isEmpty() && at < code.length; at += 2 + code[at + 1]) {
            if (hazards.containsKey(code[at])) {
                return true;
            }
        }
        return false;
    }

    /** Lets the clock move on, so that code which reads it gives itself away. */
    static void awaitTick() {
        long now = System.currentTimeMillis();
        while (System.currentTimeMillis() == now) {
            Thread.yield();
        }
    }

    void tick() {
        executions++;
    }

    private boolean execute(Program program, Object[] slots, int first) {
        tick();
        thrown = null;
        hazard = null;
        int[] code = program.code();
        for (int at = 0, slot = first; at < code.length && thrown == null; at += 2 + code[at + 1]) {
            slots[slot++] = apply(code[at], operands(code, at, slots));
        }
        return thrown == null;
    }

    private Object operand(int operand, Object[] slots) {
        return operand >= 0 ? slots[operand] : constants.get(-1 - operand).get();
    }
}
