package reprise.equiv;

import java.util.HashMap;
import java.util.Map;

/** Finds set-ups in which a call throws and yet changes its object. Claims fail on such objects. */
final class Damage {
    /** For each op and class of exception: how many are looked into, and how many damaged objects are kept. */
    private static final int MOST_LOOKS = 24;
    private static final int MOST_FINDS = 3;

    private final Machine machine;
    private final Map<String, int[]> looksAndFinds = new HashMap<>();

    Damage(Machine machine) {
        this.machine = machine;
    }

    /** Whether a scenario that has just been built shows damage of which there are few examples. */
    boolean isNew(Scenario scenario) {
        int[] code = scenario.setup.code();
        int last = -1;
        for (int at = 0, step = 0; at < code.length; at += 2 + code[at + 1], step++) {
            last = scenario.steps[step] == Scenario.Step.THREW ? at : last;
        }
        int[] counts = last < 0 || code[last + 1] == 0 || code[last + 2] < 0 ? null
                : looksAndFinds.computeIfAbsent(code[last] + scenario.lastThrown.getName(), kind -> new int[2]);
        if (counts == null || counts[0]++ >= MOST_LOOKS || counts[1] >= MOST_FINDS) {
            return false;
        }
        Object[] slots = new Object[scenario.steps.length];
        for (int at = 0, step = 0; at < last; at += 2 + code[at + 1], step++) {
            if (scenario.steps[step] != Scenario.Step.SKIPPED) {
                slots[step] = machine.apply(code[at], machine.operands(code, at, slots));
            }
        }
        Object[] operands = machine.operands(code, last, slots);
        Object[] receiver = {operands[0]};
        long before = machine.state(receiver, false);
        machine.apply(code[last], operands);
        boolean isDamaged = machine.state(receiver, false) != before;
        counts[1] += isDamaged ? 1 : 0;
        return isDamaged;
    }
}
