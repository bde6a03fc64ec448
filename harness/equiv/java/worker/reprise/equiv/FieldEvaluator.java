package reprise.equiv;

/** The fitness in both phases of the SBES paper: how far a program's receiver and result are from the target's. */
final class FieldEvaluator {
    /** That of a program which throws. It leaves room to add up thousandths over many scenarios. */
    private static final double FARTHEST = 1e12;

    /** What a run leaves. No observer has read these objects, so none has filled a cache in them. */
    record Ending(Object receiver, Object result) { }

    private final Machine machine;
    private final Referee referee;
    private final FieldDistance distance;
    boolean hasReceiver;

    FieldEvaluator(Machine machine, Referee referee) {
        this.machine = machine;
        this.referee = referee;
        distance = new FieldDistance(machine);
    }

    /** For each program, summed over the scenarios. */
    long[] distances(Program[] programs, int[] ids) throws IllegalAccessException {
        long[] sums = new long[programs.length];
        for (int id : ids) {
            Scenario scenario = machine.scenarios.get(id);
            scenario.ending = scenario.ending != null ? scenario.ending : run(referee.target, scenario);
            for (int i = 0; i < programs.length; i++) {
                sums[i] += thousandths(scenario.ending, machine.usesUnruly(programs[i]) ? null : run(programs[i], scenario));
            }
        }
        return sums;
    }

    /** For one program, in each new scenario. It is null where the target does not return, or not always alike. */
    Long[] separations(Program program, Scenario.Plan[] plans) throws IllegalAccessException {
        Long[] separations = new Long[plans.length];
        for (int i = 0; i < plans.length; i++) {
            Scenario scenario = new Scenario(plans[i]);
            Ending expected = scenario.isExtreme ? null : run(referee.target, scenario);
            if (expected != null) {
                long gap = thousandths(expected, run(program, scenario));
                separations[i] = gap == 0 || thousandths(expected, run(referee.target, scenario)) == 0 ? gap : null;
            }
        }
        return separations;
    }

    private long thousandths(Ending expected, Ending actual) throws IllegalAccessException {
        double sum = expected == null || actual == null ? FARTHEST
                : distance.between(expected.receiver, actual.receiver) + distance.between(expected.result, actual.result);
        return (long) Math.ceil(1000 * Math.min(sum, FARTHEST));
    }

    /** Null if it throws. */
    private Ending run(Program program, Scenario scenario) {
        Ending[] ending = new Ending[1];
        machine.steadily(() -> {
            Object[] roots = machine.build(scenario);
            Object result = machine.run(program, roots);
            ending[0] = roots == null || machine.thrown != null ? null : new Ending(hasReceiver ? roots[0] : null, result);
            return true;
        });
        return ending[0];
    }
}
