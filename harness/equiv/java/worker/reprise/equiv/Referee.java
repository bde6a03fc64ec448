package reprise.equiv;

import java.util.Arrays;
import java.util.List;
import reprise.observe.Shape;
import reprise.observe.Snapshot;
import reprise.observe.Trace;
import reprise.probe.Fuel;
import reprise.probe.Hazard;
import reprise.probe.Probes;
import reprise.wire.Reply;
import reprise.wire.Request;

/** Records what the target does in each scenario, and compares other programs with that in depth. */
final class Referee {
    private enum Standing { RETURNS, THROWS, UNBUILDABLE, UNRULY }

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
    void admit(Request request, Reply reply) {
        List<Scenario> added = request.list(() -> new Scenario(request));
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
        for (int i = 0; i < added.size(); i++) {
            Scenario scenario = added.get(i);
            long work = machine.work + machine.snapshot.reads;
            Hazard found = hazards[i] != null ? hazards[i] : repeat(scenario);
            Standing standing = found != null ? Standing.UNRULY : objects == null ? Standing.UNBUILDABLE
                    : scenario.thrown != null ? Standing.THROWS : Standing.RETURNS;
            reply.integer(standing.ordinal()).text(found == null ? "" : found.name()).flag(scenario.isExtreme)
                    .flag(lastState != scenario.deepStateBefore).flag(standing == Standing.RETURNS && givesNothingNew())
                    .wide(scenario.deepValue).wide(scenario.outcome)
                    .wide(machine.work + machine.snapshot.reads - work);
        }
    }

    /** For each program: how it fares, up to the first scenario in which it differs. */
    void compare(Request request, Reply reply) {
        int[] ids = request.integers();
        List<Program> programs = request.list(() -> Program.read(request));
        for (int i = 0; i < programs.size(); i++) {
            int differs = -1;
            int throwsOtherwise = -1;
            int agreed = 0;
            for (int k = 0; k < ids.length && differs < 0; k++) {
                Scenario scenario = machine.scenarios.get(ids[k]);
                if (scenario.thrown != null) {
                    if (throwsOtherwise < 0 && !agrees(programs.get(i), scenario) && !isExcused(scenario)) {
                        throwsOtherwise = ids[k];
                    }
                } else if (agrees(programs.get(i), scenario)) {
                    agreed++;
                } else if (!isExcused(scenario) && isSteady(scenario)) {
                    differs = ids[k];
                }
            }
            reply.integer(differs).integer(throwsOtherwise).integer(agreed);
        }
    }

    /** For each scenario: whether one program does just what the target does. */
    void agreement(Request request, Reply reply) {
        int[] ids = request.integers();
        Program program = Program.read(request);
        for (int id : ids) {
            Scenario scenario = machine.scenarios.get(id);
            reply.flag(agrees(program, scenario)).wide(outcome(program, scenario, false));
        }
    }

    /** Words for a counterexample: the roots, what each side does, and where they first differ. */
    void explain(Request request, Reply reply) {
        Scenario scenario = machine.scenarios.get(request.integer());
        Program other = Program.read(request);
        List<String> names = request.list(request::text);
        boolean returnsValue = request.flag();
        Object[] before = machine.build(scenario);
        reply.list(before == null ? List.of() : Arrays.asList(before), root -> reply.text(show(root)));
        Trace expected = narrate(target, scenario, names, returnsValue, reply);
        String[] difference = expected.difference(narrate(other, scenario, names, returnsValue, reply));
        outcome(other, scenario, false);
        reply.text(hazard == null ? "" : hazard.name());
        reply.list(difference == null ? List.of() : List.of(difference), reply::text);
    }

    private String show(Object value) {
        String[] shown = {"something too large to show"};
        machine.metered(() -> (shown[0] = Trace.show(value)).length());
        return shown[0];
    }

    private Trace narrate(Program program, Scenario scenario, List<String> names, boolean returnsValue, Reply reply) {
        Trace trace = new Trace();
        Object[] roots = machine.build(scenario);
        Object result = machine.run(program, roots);
        if (machine.thrown != null) {
            reply.text(machine.hazard != null ? "does not end normally" : "throws " + machine.thrown.getClass().getName());
            return trace;
        }
        int alias = machine.snapshot.alias(result, roots);
        String returned = !returnsValue ? "" : alias == 0 ? " " + show(result) : " " + names.get(alias - 1) + " itself";
        reply.text("returns" + returned + (machine.output.hash == 0 ? "" : ", with output or callbacks"));
        Object[] all = join(roots, result);
        carryOn(scenario, all, trace);
        machine.snapshot.listener = trace;
        machine.snapshot.begin(roots, true);
        for (int i = 0; i < all.length; i++) {
            trace.root(i < roots.length ? names.get(i) : "result");
            Object shown = all[i];
            machine.metered(() -> machine.snapshot.of(shown));
        }
        machine.snapshot.listener = null;
        return trace;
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
