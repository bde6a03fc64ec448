package reprise.equiv;

import java.util.Arrays;
import java.util.List;
import reprise.observe.Shape;
import reprise.observe.Snapshot;
import reprise.observe.Trace;
import reprise.wire.Reply;
import reprise.wire.Request;

/** Records what the target does in each scenario, and compares other programs with that in depth. */
final class Referee {
    private enum Standing { RETURNS, THROWS, UNBUILDABLE, UNRULY }

    /** How often the target must repeat itself before a difference is blamed on the other program. */
    private static final int REPEATS = 12;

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
        machine.scenarios.addAll(added);
        Hazard[] hazards = new Hazard[added.size()];
        int unruly = 0;
        for (int i = 0; i < added.size(); i++) {
            // Unruly calls are slow, and a few of them say enough.
            hazards[i] = unruly > 20 && unruly > i / 2 ? hazards[i - 1] : record(added.get(i));
            unruly += hazards[i] == null ? 0 : 1;
        }
        Machine.awaitTick();
        for (int i = 0; i < added.size(); i++) {
            Scenario scenario = added.get(i);
            long work = machine.work + machine.snapshot.reads;
            Hazard found = hazards[i] != null ? hazards[i] : repeat(scenario);
            Standing standing = found != null ? Standing.UNRULY : objects == null ? Standing.UNBUILDABLE
                    : scenario.thrown != null ? Standing.THROWS : Standing.RETURNS;
            reply.integer(standing.ordinal()).text(found == null ? "" : found.name())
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
                    if (throwsOtherwise < 0 && !agrees(programs.get(i), scenario)) {
                        throwsOtherwise = ids[k];
                    }
                } else if (agrees(programs.get(i), scenario)) {
                    agreed++;
                } else if (isSteady(scenario)) {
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
            reply.flag(agrees(program, scenario)).wide(outcome(program, scenario));
        }
    }

    /** Words for a counterexample: the roots, what each side does, and where they first differ. */
    void explain(Request request, Reply reply) {
        Scenario scenario = machine.scenarios.get(request.integer());
        Program other = Program.read(request);
        List<String> names = request.list(request::text);
        boolean returnsValue = request.flag();
        Object[] before = machine.build(scenario);
        reply.list(before == null ? List.of() : Arrays.asList(before), root -> reply.text(Trace.show(root)));
        Trace expected = narrate(target, scenario, names, returnsValue, reply);
        String[] difference = expected.difference(narrate(other, scenario, names, returnsValue, reply));
        reply.list(difference == null ? List.of() : List.of(difference), reply::text);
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
        String returned = !returnsValue ? "" : alias == 0 ? " " + Trace.show(result) : " " + names.get(alias - 1) + " itself";
        reply.text("returns" + returned + (machine.output.hash == 0 ? "" : ", with output or callbacks"));
        Object[] all = join(roots, result);
        carryOn(scenario, all, trace);
        machine.snapshot.listener = trace;
        machine.snapshot.begin(roots, true);
        for (int i = 0; i < all.length; i++) {
            trace.root(i < roots.length ? names.get(i) : "result");
            machine.snapshot.of(all[i]);
        }
        machine.snapshot.listener = null;
        return trace;
    }

    private Hazard record(Scenario scenario) {
        scenario.outcome = outcome(target, scenario);
        scenario.thrown = thrown;
        scenario.expected = hazard == null ? objects : null;
        return hazard;
    }

    /** Runs the target again: it must do the same, and leave the static fields alone. */
    private Hazard repeat(Scenario scenario) {
        Object[] roots = machine.build(scenario);
        objects = roots;
        if (roots == null) {
            return machine.hazard;
        }
        scenario.deepStateBefore = machine.state(roots, true);
        boolean same = outcome(target, scenario) == scenario.outcome;
        if (hazard != null || !same || objects == null) {
            return hazard != null ? hazard : Hazard.UNSTABLE;
        }
        for (int i = 0; thrown == null && i < objects.length; i++) {
            Object expected = scenario.expected[i];
            if (expected != null && !(machine.snapshot.definesEquals(expected) && equal(expected, objects[i]))) {
                scenario.expected[i] = null;
            }
        }
        scenario.deepValue = lastValue;
        return null;
    }

    private boolean givesNothingNew() {
        Object result = objects[objects.length - 1];
        return result == null || machine.snapshot.alias(result, objects) < objects.length;
    }

    private boolean agrees(Program program, Scenario scenario) {
        if (outcome(program, scenario) != scenario.outcome || hazard != null) {
            return false;
        }
        for (int i = 0; thrown == null && i < objects.length; i++) {
            if (scenario.expected[i] != null && !equal(scenario.expected[i], objects[i])) {
                return false;
            }
        }
        return true;
    }

    private boolean isSteady(Scenario scenario) {
        for (int i = 0; i < REPEATS; i++) {
            if (!agrees(target, scenario)) {
                return false;
            }
        }
        return true;
    }

    /** A hash of all that a program does in a scenario. */
    private long outcome(Program program, Scenario scenario) {
        Object[] roots = machine.build(scenario);
        long statics = machine.statics.hash();
        Object result = machine.run(program, roots);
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
        return hash;
    }

    /** Runs the scenario's later calls, whatever they throw, and hashes what they give. */
    private long carryOn(Scenario scenario, Object[] inputs, Trace trace) {
        Object[] slots = Arrays.copyOf(inputs, inputs.length + scenario.afterwards.steps());
        int[] code = scenario.afterwards.code();
        long hash = 0;
        for (int at = 0, slot = inputs.length; at < code.length; at += 2 + code[at + 1], slot++) {
            slots[slot] = machine.apply(code[at], machine.operands(code, at, slots));
            Object shown = machine.thrown != null ? machine.thrown.getClass() : slots[slot];
            if (shown == null || Shape.isScalar(shown.getClass())) {
                hash = Snapshot.mix(hash, machine.value(shown, inputs, false));
                if (trace != null) {
                    trace.root("what later call " + (slot - inputs.length + 1) + " gives");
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

    private static boolean equal(Object expected, Object actual) {
        try {
            return expected.equals(actual);
        } catch (RuntimeException | StackOverflowError e) {
            return false;
        }
    }
}
