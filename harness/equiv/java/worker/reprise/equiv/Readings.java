package reprise.equiv;

import java.util.ArrayList;
import java.util.List;

/** What programs give in scenarios, as far as a condition can use it: each a name of Reprise's {@code Reading}, and a number. */
final class Readings {
    private Readings() { }

    static List<List<List<Object>>> serve(Machine machine, Request.Read request) {
        List<List<List<Object>>> all = new ArrayList<>();
        for (int i = 0; i < request.programs().length; i++) {
            all.add(new ArrayList<>());
        }
        for (int id : request.scenarios()) {
            Scenario scenario = machine.scenarios.get(id);
            Object[] roots = machine.build(scenario);
            long before = roots == null ? 0 : machine.state(roots, false);
            // A look uses an iterator up.
            boolean lasts = roots != null && machine.state(roots, false) == before;
            for (int i = 0; i < request.programs().length; i++) {
                roots = roots != null && lasts ? roots : machine.build(scenario);
                Program program = request.programs()[i];
                boolean runs = roots != null && !machine.usesUnruly(program);
                Object result = runs ? machine.run(program, roots) : null;
                List<Object> reading = !runs || machine.thrown != null ? List.of("Throws", 0L) : of(machine, result);
                if (runs && machine.state(roots, false) != before) {
                    roots = null;
                    reading = reading.get(0).equals("Throws") || !lasts ? reading : List.of("Changes", 0L);
                }
                all.get(i).add(reading);
            }
        }
        return all;
    }

    private static List<Object> of(Machine machine, Object result) {
        if (result == null) {
            return List.of("Null", 0L);
        } else if (result instanceof Boolean truth) {
            return List.of("Truth", truth ? 1L : 0L);
        } else if (result instanceof Integer || result instanceof Long || result instanceof Short || result instanceof Byte) {
            return List.of("Number", ((Number) result).longValue());
        }
        boolean isMarked = result instanceof String text && !text.matches("[\\w ]*+");
        return List.of(isMarked ? "Marks" : "Other", machine.value(result, new Object[0], false));
    }
}
