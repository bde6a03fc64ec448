package reprise.equiv;

import java.util.Arrays;
import reprise.observe.Shape;
import reprise.probe.Hazard;

/** Tries randomly drawn set-up code, and says which of its steps work. */
final class Drafts {
    enum Step { WORKS, CHANGES, THROWS, SKIPPED, NULL, UNSTABLE }

    private Drafts() { }

    static Step[][] serve(Machine machine, Request.Draft request) {
        Program[] drafts = request.drafts();
        long[][] firstValues = new long[drafts.length][];
        for (int i = 0; request.survey() && i < drafts.length; i++) {
            firstValues[i] = new long[drafts[i].steps()];
            attempt(machine, drafts[i], firstValues[i], false);
        }
        if (request.survey()) {
            Machine.awaitTick();
        }
        Step[][] steps = new Step[drafts.length][];
        for (int i = 0; i < drafts.length; i++) {
            steps[i] = attempt(machine, drafts[i], firstValues[i], request.survey());
        }
        return steps;
    }

    /**
     * A survey runs each draft twice. The first run fills {@code values} and any static caches,
     * and the second looks for what changes.
     */
    private static Step[] attempt(Machine machine, Program draft, long[] values, boolean second) {
        Object[] slots = new Object[draft.steps()];
        Step[] steps = new Step[slots.length];
        int[] code = draft.code();
        boolean stable = true;
        for (int at = 0, i = 0; i < slots.length; at += 2 + code[at + 1], i++) {
            machine.tick();
            steps[i] = machine.hazards.getOrDefault(code[at], Hazard.EXITS) != Hazard.EXITS ? Step.SKIPPED : Step.WORKS;
            // The first run did call it, and so went on from another state.
            stable &= steps[i] == Step.WORKS;
            for (int k = 0; k < code[at + 1]; k++) {
                if (code[at + 2 + k] >= 0 && slots[code[at + 2 + k]] == null) {
                    steps[i] = Step.SKIPPED;
                }
            }
            if (steps[i] == Step.SKIPPED) {
                continue;
            }
            Object[] operands = machine.operands(code, at, slots);
            Object[] receiver = Arrays.copyOf(operands,
                    second && operands.length > 0 && code[at + 2] >= 0 && !Shape.isCursor(operands[0]) ? 1 : 0);
            machine.output.hash = 0;
            long before = machine.state(receiver, false);
            long statics = second ? machine.statics.hash() : 0;
            boolean mayKnot = takesObject(code, at, operands) && !machine.isKnotted(operands[0]);
            slots[i] = machine.apply(code[at], operands);
            if (mayKnot && machine.isKnotted(operands[0])) {
                // Sound members would be blamed for what they do on a container inside itself.
                Arrays.fill(steps, i, steps.length, Step.SKIPPED);
                break;
            }
            if (machine.thrown != null) {
                steps[i] = Step.THROWS;
                if (machine.hazard == Hazard.MEMORY) {
                    Arrays.fill(slots, null);
                }
                continue;
            }
            if (second && machine.statics.hash() != statics && !isNew(slots[i], machine)) {
                machine.hazards.put(code[at], Hazard.STATIC_STATE);
            }
            machine.output.hash = 0;
            steps[i] = machine.state(receiver, false) != before ? Step.CHANGES : slots[i] == null ? Step.NULL : Step.WORKS;
            if (values != null && !Shape.isCursor(slots[i])) {
                long value = machine.value(slots[i], new Object[0], false);
                if (second && stable && value != values[i]) {
                    steps[i] = Step.UNSTABLE;
                    stable = false;
                }
                values[i] = value;
            }
        }
        return steps;
    }

    /** Whether a step gives one object of the draft to another. */
    private static boolean takesObject(int[] code, int at, Object[] operands) {
        for (int k = 1; k < operands.length && code[at + 2] >= 0; k++) {
            if (code[at + 2 + k] >= 0 && !Shape.isScalar(operands[k].getClass())) {
                return true;
            }
        }
        return false;
    }

    /** A constructor may count its instances; whatever shows that count is unstable, and is left out. */
    private static boolean isNew(Object result, Machine machine) {
        return machine.statics.owner.isInstance(result);
    }
}
