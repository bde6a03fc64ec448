package reprise.equiv;

import java.lang.reflect.AccessibleObject;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import reprise.observe.Snapshot;
import reprise.probe.Fuel;
import reprise.probe.Guard;
import reprise.probe.Hazard;
import reprise.probe.Probes;

/** Runs programs on real objects. Each run builds its objects anew, so nothing is ever cloned. */
final class Machine {
    /** An exception costs about as much time as this many calls. */
    private static final int THROW_COST = 30;
    private static final int CALL_COST = 3;

    /** How many turns of a loop take as long as one unit of work, with no trace and with one. */
    private static final int TURNS_PER_WORK = 4;
    private static final int TRACED_TURNS_PER_WORK = 1;

    /** A call that takes this much fuel hangs. */
    static final long MOST_FUEL = 20_000_000;

    /** Searching and fuzzing allow this much, and so many times what the target usually takes. */
    private static final long LEAST_FUEL = 40_000;
    private static final long TIMES_USUAL = 20;

    /** A verdict that a program hangs needs so many times that. */
    static final long GENEROUS = 25;

    /** Below this, a run's fuel is not counted as work. */
    private static final long CHEAP_FUEL = 600;
    private static final int MOST_RUNS = 4;

    /** The value of a step that threw or was skipped. */
    private static final Object MISSING = new Object();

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

    /** Why a look at an object has been cut short since the last scenario was built, or null. */
    Hazard stalled;

    /** The bound on each call and each look, unless the scenario has its own. */
    long fuelLimit = MOST_FUEL;

    /** Whether the probes record the ops that run. */
    boolean tracing;

    /** Whether the present request traces most of its runs. */
    boolean fuzzing;

    /** The further objects of the scenario that was built last. */
    Object[] parts;

    StaticState statics;
    long work;

    /** Progress, for the watchdog: the runs so far, whether the referee has them, and the op under way. */
    volatile long executions;
    boolean inScenario;
    int op = -1;

    private final Map<AccessibleObject, AccessibleObject> members = new HashMap<>();

    private long fuel;

    void define(Request.Define added) {
        for (Op.Definition op : added.ops()) {
            ops.add(Op.of(op, this));
        }
        for (Constant constant : added.constants()) {
            constants.add(constant.supplier());
        }
    }

    /** Begins a request, whose calls have this bound. */
    void begin(long limit) {
        fuel = fuelLimit = limit;
    }

    /** A bound that leaves room for anything about as dear as the target. */
    long usualFuel() {
        long[] used = scenarios.stream().limit(40).mapToLong(scenario -> scenario.fuelUsed).sorted().toArray();
        return Math.min(MOST_FUEL, LEAST_FUEL + (used.length == 0 ? 0 : TIMES_USUAL * Long.highestOneBit(used[used.length / 2])));
    }

    /**
     * Counts the fuel of a dear run as work. A run may only have been filling caches, and work must
     * not depend on what ran before, so a dear one is repeated until it takes the same.
     */
    boolean steadily(BooleanSupplier run) {
        long workBefore = work;
        long readsBefore = snapshot.reads;
        long used = -1;
        for (int runs = 1; ; runs++) {
            long earlier = used;
            long fuelBefore = Fuel.used;
            boolean answer = run.getAsBoolean();
            used = Fuel.used - fuelBefore;
            if (used <= CHEAP_FUEL) {
                return answer;
            } else if (used == earlier || runs == MOST_RUNS || hazard != null || stalled != null) {
                // A run that was cut short counts as one that took all it could.
                work += (hazard != null || stalled != null ? fuel : used) / (fuzzing ? TRACED_TURNS_PER_WORK : TURNS_PER_WORK);
                return answer;
            }
            work = workBefore;
            snapshot.reads = readsBefore;
        }
    }

    /** The work that stands for some fuel, used with no trace. */
    static long workOf(long fuel) {
        return fuel <= CHEAP_FUEL ? 0 : fuel / TURNS_PER_WORK;
    }

    /** Counts a look that was cut short outside {@link #steadily}. */
    void chargeStall() {
        work += fuel / TURNS_PER_WORK;
    }

    /** Takes a look at objects, which runs their code, under the bound on fuel. */
    long metered(LongSupplier look) {
        Fuel.fill(fuel);
        try {
            return look.getAsLong();
        } catch (Fuel.Empty | RuntimeException | StackOverflowError | OutOfMemoryError | AssertionError e) {
            snapshot.running = null;
            return 0;
        } finally {
            Fuel.drain();
            if (Fuel.ranOut != null) {
                stalled = Fuel.ranOut;
                snapshot.truncated = true;
            }
        }
    }

    /** Whether an object cannot print or hash itself, as when it is inside itself. */
    boolean isKnotted(Object object) {
        return object != null && metered(() -> {
            try {
                object.hashCode();
                object.toString();
                return 0;
            } catch (StackOverflowError e) {
                return 1;
            }
        }) == 1;
    }

    /** One reflective object for each member, so that the JVM optimises each only once. */
    @SuppressWarnings("unchecked")
    <T extends AccessibleObject> T shared(T member) {
        member.trySetAccessible();
        return (T) members.computeIfAbsent(member, same -> same);
    }

    /** The scenario's receiver and arguments; null if building them throws. */
    Object[] build(Scenario scenario) {
        Object[] slots = new Object[scenario.setup.steps()];
        fuel = scenario.fuel > 0 ? scenario.fuel : fuelLimit;
        stalled = null;
        if (scenario.steps != null ? !attempt(scenario, slots) : !execute(scenario.setup, slots, 0)) {
            return null;
        }
        Object[] roots = new Object[scenario.roots.length];
        for (int i = 0; i < roots.length; i++) {
            roots[i] = operand(scenario.roots[i], slots);
            if (roots[i] == MISSING) {
                thrown = new IllegalStateException();
                return null;
            }
        }
        parts = new Object[scenario.parts.length];
        for (int i = 0; i < parts.length; i++) {
            parts[i] = slots[scenario.parts[i]] == MISSING ? null : slots[scenario.parts[i]];
        }
        output.hash = 0;
        snapshot.overflowed = false;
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
        return metered(() -> hashState(roots, inDepth));
    }

    private long hashState(Object[] roots, boolean inDepth) {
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
        return alias != 0 ? alias : metered(() -> snapshot.of(result));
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
        Op applied = ops.get(index);
        Fuel.fill(fuel);
        Probes.traced = tracing ? Thread.currentThread() : null;
        try {
            result = applied.apply(operands);
        } catch (Throwable e) {
            thrown = e;
            work += THROW_COST;
            hazard = e instanceof OutOfMemoryError ? Hazard.MEMORY
                    : e instanceof StackOverflowError ? Hazard.STACK : null;
            work += hazard == null ? 0 : LEAST_FUEL / TURNS_PER_WORK;
        }
        Probes.traced = null;
        Fuel.drain();
        if (Guard.tripped != null || Fuel.ranOut != null) {
            hazard = Guard.tripped != null ? Guard.tripped : Fuel.ranOut;
            work += THROW_COST * THROW_COST;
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

    /** Runs a set-up to its end. An exception only costs the steps that need the value. */
    private boolean attempt(Scenario scenario, Object[] slots) {
        tick();
        int[] code = scenario.setup.code();
        for (int at = 0, slot = 0; at < code.length; at += 2 + code[at + 1], slot++) {
            Object[] operands = operands(code, at, slots);
            boolean skips = false;
            for (Object operand : operands) {
                skips |= operand == MISSING;
            }
            Object value = skips ? null : apply(code[at], operands);
            if (!skips && (hazard != null || thrown instanceof Error)) {
                return false;
            }
            scenario.steps[slot] = skips ? Scenario.Step.SKIPPED : thrown != null ? Scenario.Step.THREW : Scenario.Step.WORKED;
            scenario.lastThrown = scenario.steps[slot] == Scenario.Step.THREW ? thrown.getClass() : scenario.lastThrown;
            slots[slot] = scenario.steps[slot] == Scenario.Step.WORKED ? value : MISSING;
        }
        thrown = null;
        hazard = null;
        return true;
    }

    private Object operand(int operand, Object[] slots) {
        return operand >= 0 ? slots[operand] : constants.get(-1 - operand).get();
    }
}
