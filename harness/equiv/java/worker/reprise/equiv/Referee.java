package reprise.equiv;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import reprise.observe.Shape;
import reprise.observe.Snapshot;
import reprise.observe.Trace;
import reprise.probe.Fuel;
import reprise.probe.Hazard;
import reprise.probe.Probes;

/** Records what the target does in each scenario, and compares other programs with that in depth. */
final class Referee {
    enum Standing { RETURNS, THROWS, UNBUILDABLE, UNRULY }

    record Admission(Standing standing, Hazard hazard, boolean isExtreme, boolean changesState, boolean givesNothingNew,
            long value, long outcome, long work) { }

    /** A scenario's number is null where there is none. */
    record Comparison(Integer differs, Integer throwsOtherwise, int[] agrees) { }

    record Outcome(boolean agrees, long hash) { }

    record Account(List<String> roots, String target, String other, Hazard hazard, Difference difference) { }

    record Difference(String place, String ofTarget, String ofOther) { }

    private record Story(String ending, Trace trace) { }

    /** How often the target must repeat itself before a difference is blamed on the other program. */
    private static final int REPEATS = 12;

    /** How many times the usual fuel a call gets in an extreme scenario. */
    private static final int EXTREME_FUEL = 4;

    private final Machine machine;
    Program target;

    /** The roots and the result of the last run. */
    private Object[] objects;

    /** What the call of the last run threw and did, apart from what came after it. */
    private Class<?> thrown;
    private Hazard hazard;
    private long lastState;
    private long lastValue;

    Referee(Machine machine) {
        this.machine = machine;
    }

    /** Adds scenarios, and tells for each how the target behaves. */
    List<Admission> admit(List<Scenario> added) {
        long extremeFuel = EXTREME_FUEL * machine.usualFuel();
        added.forEach(scenario -> scenario.fuel = scenario.isExtreme ? extremeFuel : 0);
        machine.scenarios.addAll(added);
        Hazard[] hazards = new Hazard[added.size()];
        int unruly = 0;
        for (int i = 0; i < added.size(); i++) {
            // Unruly calls are slow, and a few of them say enough.
            hazards[i] = unruly > 20 && unruly > i / 2 ? hazards[i - 1] : record(added.get(i), false);
            unruly += hazards[i] == null ? 0 : 1;
        }
        Machine.awaitTick();
        List<Admission> admissions = new ArrayList<>();
        for (int i = 0; i < added.size(); i++) {
            Scenario scenario = added.get(i);
            long work = machine.work + machine.snapshot.reads;
            Hazard found = hazards[i] != null ? hazards[i] : repeat(scenario);
            Standing standing = found != null ? Standing.UNRULY : objects == null ? Standing.UNBUILDABLE
                    : scenario.thrown != null ? Standing.THROWS : Standing.RETURNS;
            admissions.add(new Admission(standing, found, scenario.isExtreme, lastState != scenario.deepStateBefore,
                    standing == Standing.RETURNS && givesNothingNew(), scenario.deepValue, scenario.outcome,
                    machine.work + machine.snapshot.reads - work + Machine.workOf(scenario.fuelUsed)));
        }
        return admissions;
    }

    /** For each program: how it fares, up to the first scenario in which it differs. */
    List<Comparison> compare(Program[] programs, int[] ids) {
        List<Comparison> comparisons = new ArrayList<>();
        int[] agreeing = new int[ids.length];
        for (Program program : programs) {
            Integer differs = null;
            Integer throwsOtherwise = null;
            int agreed = 0;
            for (int k = 0; k < ids.length && differs == null; k++) {
                Scenario scenario = machine.scenarios.get(ids[k]);
                if (scenario.thrown != null) {
                    if (throwsOtherwise == null && !agrees(program, scenario) && !isExcused(scenario)) {
                        throwsOtherwise = ids[k];
                    }
                } else if (agrees(program, scenario)) {
                    agreeing[agreed++] = ids[k];
                } else if (!isExcused(scenario) && isSteady(scenario)) {
                    differs = ids[k];
                }
            }
            comparisons.add(new Comparison(differs, throwsOtherwise, Arrays.copyOf(agreeing, agreed)));
        }
        return comparisons;
    }

    /** The scenarios in which nothing shows that a program differs. */
    int[] agreement(Program program, int[] ids) {
        return Arrays.stream(ids).filter(id -> {
            Scenario scenario = machine.scenarios.get(id);
            return agrees(program, scenario) || isExcused(scenario) || !isSteady(scenario);
        }).toArray();
    }

    /** For each scenario: whether one program does just what the target does. */
    List<Outcome> outcomes(Program program, int[] ids) {
        List<Outcome> outcomes = new ArrayList<>();
        for (int id : ids) {
            Scenario scenario = machine.scenarios.get(id);
            outcomes.add(new Outcome(agrees(program, scenario), outcome(program, scenario, false)));
        }
        return outcomes;
    }

    /** Words for a counterexample: the roots, what each side does, and where they first differ. */
    Account explain(Request.Explain request) {
        Scenario scenario = machine.scenarios.get(request.scenario());
        Object[] before = machine.build(scenario);
        List<String> roots = before == null ? List.of() : Arrays.stream(before).map(this::show).toList();
        Story expected = narrate(target, scenario, request.names(), request.returnsValue());
        Story actual = narrate(request.program(), scenario, request.names(), request.returnsValue());
        String[] difference = expected.trace.difference(actual.trace);
        outcome(request.program(), scenario, false);
        return new Account(roots, expected.ending, actual.ending, hazard,
                difference == null ? null : new Difference(difference[0], difference[1], difference[2]));
    }

    private String show(Object value) {
        String[] shown = {"something too large to show"};
        machine.metered(() -> (shown[0] = Trace.show(value)).length());
        return shown[0];
    }

    private Story narrate(Program program, Scenario scenario, String[] names, boolean returnsValue) {
        Trace trace = new Trace();
        Object[] roots = machine.build(scenario);
        Object result = machine.run(program, roots);
        if (machine.thrown != null) {
            return new Story(machine.hazard != null ? "does not end normally" : "throws " + machine.thrown.getClass().getName(), trace);
        }
        int alias = machine.snapshot.alias(result, roots);
        String returned = !returnsValue ? "" : alias == 0 ? " " + show(result) : " " + names[alias - 1] + " itself";
        String ending = "returns" + returned + (machine.output.hash == 0 ? "" : ", with output or callbacks");
        Object[] all = join(roots, result);
        carryOn(scenario, all, trace);
        machine.snapshot.listener = trace;
        machine.snapshot.begin(roots, true);
        for (int i = 0; i < all.length; i++) {
            trace.root(i < roots.length ? names[i] : "result");
            Object shown = all[i];
            machine.metered(() -> machine.snapshot.of(shown));
        }
        machine.snapshot.listener = null;
        return new Story(ending, trace);
    }

    /** Runs the target, perhaps traced, and keeps what it does. */
    Hazard record(Scenario scenario, boolean traced) {
        scenario.outcome = outcome(target, scenario, traced);
        if (objects != null && (machine.snapshot.overflowed || hazard == Hazard.STACK) && isKnotted()) {
            scenario.isExtreme = true;
            hazard = Hazard.STACK;
        }
        scenario.thrown = thrown;
        scenario.expected = hazard == null ? objects : null;
        scenario.trustsEquals = null;
        return hazard;
    }

    /** Whether a root or the result of the last run is inside itself. */
    private boolean isKnotted() {
        return Arrays.stream(objects).anyMatch(machine::isKnotted);
    }

    /** Leaves the trace of one more run. */
    void trace(Program program, Scenario scenario) {
        run(program, machine.build(scenario), true);
    }

    /** Whether a program that has just disagreed in a recorded scenario really does something else. */
    boolean differs(Program program, Scenario scenario) {
        return !isExcused(scenario) && repeat(scenario) == null && !agrees(program, scenario) && isSteady(scenario);
    }

    /** In an extreme scenario, a sound program may need more time or memory than it is given. */
    private boolean isExcused(Scenario scenario) {
        return scenario.isExtreme && (hazard == Hazard.HANGS || hazard == Hazard.MEMORY || hazard == Hazard.STACK);
    }

    /** Runs the target again: it must do the same, and leave the static fields alone. */
    private Hazard repeat(Scenario scenario) {
        Object[] roots = machine.build(scenario);
        objects = roots;
        if (roots == null) {
            return machine.hazard;
        }
        scenario.deepStateBefore = machine.state(roots, true);
        long fuel = Fuel.used;
        boolean same = outcome(target, scenario, false) == scenario.outcome;
        scenario.fuelUsed = Fuel.used - fuel;
        if (hazard != null || !same || objects == null) {
            return hazard != null ? hazard : Hazard.UNSTABLE;
        }
        scenario.trustsEquals = new boolean[objects.length];
        for (int i = 0; thrown == null && i < objects.length; i++) {
            scenario.trustsEquals[i] = definesEquals(scenario.expected[i]) && equal(scenario.expected[i], objects[i]);
        }
        scenario.deepValue = lastValue;
        return null;
    }

    private boolean givesNothingNew() {
        Object result = objects[objects.length - 1];
        return result == null || machine.snapshot.alias(result, objects) < objects.length;
    }

    private boolean agrees(Program program, Scenario scenario) {
        return agrees(program, scenario, false);
    }

    boolean agrees(Program program, Scenario scenario, boolean traced) {
        if (outcome(program, scenario, traced) != scenario.outcome || hazard != null) {
            return false;
        }
        for (int i = 0; thrown == null && i < objects.length; i++) {
            boolean counts = scenario.trustsEquals == null ? definesEquals(scenario.expected[i]) : scenario.trustsEquals[i];
            if (counts && !equal(scenario.expected[i], objects[i])) {
                return false;
            }
        }
        return true;
    }

    private boolean isSteady(Scenario scenario) {
        for (int i = 0; i < REPEATS && !scenario.isSteady; i++) {
            if (!agrees(target, scenario)) {
                return false;
            }
        }
        scenario.isSteady = true;
        return true;
    }

    /** A hash of all that a program does in a scenario. */
    private long outcome(Program program, Scenario scenario, boolean traced) {
        Object[] roots = machine.build(scenario);
        long statics = machine.statics.hash();
        Object result = run(program, roots, traced);
        thrown = machine.thrown == null ? null : machine.thrown.getClass();
        hazard = machine.hazard;
        objects = roots == null ? null : join(roots, result);
        if (thrown != null) {
            return Snapshot.hashText(thrown.getName());
        }
        boolean changedStatics = machine.statics.hash() != statics;
        if (changedStatics && scenario.expected != null && !machine.statics.owner.isInstance(result)) {
            hazard = Hazard.STATIC_STATE;
        }
        lastState = machine.state(roots, true);
        lastValue = machine.value(result, roots, true);
        long hash = Snapshot.mix(lastState, lastValue);
        if (scenario.afterwards.steps() > 0) {
            hash = Snapshot.mix(hash, carryOn(scenario, objects, null));
            hash = Snapshot.mix(hash, Snapshot.mix(machine.state(roots, true), machine.value(result, roots, true)));
        }
        hazard = hazard != null ? hazard : machine.stalled;
        return hash;
    }

    Object run(Program program, Object[] roots, boolean traced) {
        if (traced) {
            Probes.clear();
        }
        machine.tracing = traced;
        Object result = machine.run(program, roots);
        machine.tracing = false;
        return result;
    }

    /** Runs the scenario's later calls, whatever they throw, and hashes what they give. */
    private long carryOn(Scenario scenario, Object[] inputs, Trace trace) {
        int first = inputs.length + machine.parts.length;
        Object[] slots = Arrays.copyOf(inputs, first + scenario.afterwards.steps());
        System.arraycopy(machine.parts, 0, slots, inputs.length, machine.parts.length);
        int[] code = scenario.afterwards.code();
        long hash = 0;
        for (int at = 0, slot = first; at < code.length; at += 2 + code[at + 1], slot++) {
            slots[slot] = machine.apply(code[at], machine.operands(code, at, slots));
            machine.stalled = machine.hazard == Hazard.HANGS || machine.hazard == Hazard.MEMORY ? machine.hazard : machine.stalled;
            Object shown = machine.thrown != null ? machine.thrown.getClass() : slots[slot];
            if (shown == null || Shape.isScalar(shown.getClass())) {
                hash = Snapshot.mix(hash, machine.value(shown, inputs, false));
                if (trace != null) {
                    trace.root("what later call " + (slot - first + 1) + " gives");
                    trace.leaf(shown, 0);
                }
            }
        }
        return hash;
    }

    private static Object[] join(Object[] roots, Object result) {
        Object[] all = Arrays.copyOf(roots, roots.length + 1);
        all[roots.length] = result;
        return all;
    }

    private boolean definesEquals(Object value) {
        return value != null && machine.snapshot.definesEquals(value);
    }

    private boolean equal(Object expected, Object actual) {
        return machine.metered(() -> expected.equals(actual) ? 1 : 0) == 1;
    }
}
