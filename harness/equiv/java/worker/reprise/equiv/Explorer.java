package reprise.equiv;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import reprise.observe.Shape;
import reprise.observe.Snapshot;
import reprise.probe.Probes;

/** Runs the fuzzer's scenarios, and says which reach new code and which tell a rival from the target. */
final class Explorer {
    record Entrant(Program program, boolean throwsAlike) { }

    record Quest(boolean hasReceiver, int inDepthEvery, boolean wantsReturns) { }

    record Sighting(int index, long work, boolean returns, boolean isNew, boolean takesNewBranch, List<Integer> differing,
            Scenario.Step[] steps, Set<Clues.Numbers> numbers, Set<Clues.Texts> texts, Set<String> printed) { }

    record Exploration(List<Sighting> sightings, List<Integer> agreed) { }

    private enum Glance { NOTHING, NEW_CODE, DIFFERENCE }

    /** A program that is set against the target. */
    private static final class Rival {
        final Program program;
        boolean throwsAlike;
        boolean stands = true;
        int agreed;

        Rival(Entrant entrant) {
            program = entrant.program;
            throwsAlike = entrant.throwsAlike;
        }
    }

    /** Whole paths through the library count as new only up to this many. */
    private static final int MOST_PATHS = 150;
    private static final int MOST_RETRIES = 4;
    private static final int LONGEST_PRINTED = 80;

    private final Machine machine;
    private final Referee referee;
    private final boolean inJdk;
    private final Coverage ofSetup;
    private final Coverage ofTarget;
    private Coverage ofRivals;
    private final Damage damage;
    private final Set<Long> paths = new HashSet<>();
    private final Set<Long> behaviours = new HashSet<>();

    /** Of the present request. While Reprise has few scenarios in which the target returns, it wants them all. */
    private boolean hasReceiver;
    private boolean wantsReturns;

    /** Of the present scenario. */
    private boolean setupMayBeNew;
    private boolean isDamaged;
    private Clues clues;

    Explorer(Machine machine, Referee referee, Class<?> studied) {
        this.machine = machine;
        this.referee = referee;
        inJdk = studied.getClassLoader() != ClassLoader.getSystemClassLoader();
        ofSetup = new Coverage(inJdk, false);
        ofTarget = new Coverage(inJdk, true);
        damage = new Damage(machine);
        forgetRivals();
    }

    void forgetRivals() {
        ofRivals = new Coverage(inJdk, false);
    }

    List<Coverage.Reached> branches() {
        return ofTarget.reached();
    }

    /** How the results of some programs print. */
    Set<String> print(Program[] makers) {
        Set<String> printed = new LinkedHashSet<>();
        for (Program program : makers) {
            print(machine.run(program, new Object[0]), printed);
        }
        return printed;
    }

    Exploration explore(Request.Explore request) {
        hasReceiver = request.quest().hasReceiver;
        wantsReturns = request.quest().wantsReturns;
        List<Rival> rivals = Arrays.stream(request.rivals()).map(Rival::new).toList();
        List<Sighting> sightings = new ArrayList<>();
        Scenario.Plan[] plans = request.scenarios();
        for (int index = 0; index < plans.length; index++) {
            Scenario scenario = new Scenario(plans[index]);
            scenario.steps = new Scenario.Step[scenario.setup.steps()];
            Sighting sighting = explore(index, scenario, rivals, (plans.length - index) % request.quest().inDepthEvery == 0);
            if (sighting != null) {
                sightings.add(sighting);
            }
        }
        return new Exploration(sightings, rivals.stream().map(rival -> rival.agreed).toList());
    }

    /** What the scenario shows; null if nothing. */
    private Sighting explore(int index, Scenario scenario, List<Rival> rivals, boolean inDepth) {
        Object[] roots = build(scenario);
        if (roots == null) {
            return null;
        }
        setupMayBeNew = ofSetup.hasNews();
        isDamaged = damage.isNew(scenario);
        if (inDepth || wantsReturns || isDamaged) {
            return examine(index, scenario, rivals, true);
        }
        Glance glance = glance(roots, rivals, true);
        if (glance == Glance.NEW_CODE) {
            // Code that only filled a cache does not run again. Nothing may depend on that, not even the work.
            long work = machine.work;
            long reads = machine.snapshot.reads;
            roots = build(scenario);
            setupMayBeNew = ofSetup.hasNews();
            glance = roots == null ? Glance.NOTHING : glance(roots, rivals, false);
            machine.work = work;
            machine.snapshot.reads = reads;
        }
        return glance == Glance.NOTHING ? null : examine(index, scenario, rivals, false);
    }

    /**
     * A target that changes nothing can share its objects with all rivals, and only the results need
     * be compared. That is many times faster, and says whether to examine the scenario.
     */
    private Glance glance(Object[] roots, List<Rival> rivals, boolean counts) {
        Object expected = result(referee.target, roots);
        Class<?> thrown = machine.thrown == null ? null : machine.thrown.getClass();
        boolean returns = thrown == null;
        Long hash = null;
        if (machine.hazard != null) {
            return Glance.NOTHING;
        }
        boolean isNew = setupMayBeNew || ofTarget.hasNews() || isNewPath()
                || !behaviours.contains(behaviour(thrown, roots, expected));
        boolean differs = false;
        for (Rival rival : rivals) {
            if (rival.stands && (returns || rival.throwsAlike)) {
                Object actual = result(rival.program, roots);
                isNew |= ofRivals.hasNews();
                boolean agrees = thrown == (machine.thrown == null ? null : machine.thrown.getClass());
                // The very same object needs no look.
                if (agrees && actual != expected) {
                    hash = hash != null ? hash : (Long) machine.value(expected, roots, false);
                    agrees = machine.value(actual, roots, false) == hash;
                }
                rival.agreed += agrees && returns && counts ? 1 : 0;
                differs |= !agrees;
            }
        }
        if (machine.stalled != null) {
            machine.chargeStall();
            return Glance.NOTHING;
        }
        return differs ? Glance.DIFFERENCE : isNew ? Glance.NEW_CODE : Glance.NOTHING;
    }

    /** What a traced run returns. */
    private Object result(Program program, Object[] roots) {
        Object[] result = new Object[1];
        machine.steadily(() -> {
            result[0] = referee.run(program, roots, true);
            return true;
        });
        return result[0];
    }

    /** The roots, with their set-up traced; null if there are none. */
    private Object[] build(Scenario scenario) {
        Object[][] roots = new Object[1][];
        machine.steadily(() -> {
            Probes.clear();
            machine.tracing = true;
            roots[0] = machine.build(scenario);
            machine.tracing = false;
            return true;
        });
        return roots[0] == null || hasReceiver && roots[0][0] == null ? null : roots[0];
    }

    /** Compares in depth, each program on objects of its own. */
    private Sighting examine(int index, Scenario scenario, List<Rival> rivals, boolean counts) {
        clues = new Clues();
        long before = machine.work + machine.snapshot.reads;
        if (!machine.steadily(() -> record(scenario))) {
            return null;
        }
        long work = machine.work + machine.snapshot.reads - before;
        boolean returns = scenario.thrown == null;
        int ways = ofTarget.ways;
        boolean isNew = isNew(ofTarget, () -> referee.trace(referee.target, scenario)) || wantsReturns && returns || isDamaged;
        boolean takesNewBranch = ofTarget.ways > ways;
        int last = scenario.expected.length - 1;
        isNew |= behaviours.add(behaviour(scenario.thrown, Arrays.copyOf(scenario.expected, last), scenario.expected[last]));
        boolean isNewObject = setupMayBeNew && confirm(ofSetup, () -> build(scenario));
        List<Integer> differing = new ArrayList<>();
        for (int i = 0; i < rivals.size(); i++) {
            Rival rival = rivals.get(i);
            if (!rival.stands || !returns && !rival.throwsAlike) {
                continue;
            }
            if (machine.steadily(() -> referee.agrees(rival.program, scenario, true))) {
                rival.agreed += returns && counts ? 1 : 0;
                isNew |= isNew(ofRivals, () -> referee.trace(rival.program, scenario));
            } else if (referee.differs(rival.program, scenario)) {
                differing.add(i);
                rival.throwsAlike = false;
                rival.stands = !returns;
            }
        }
        if (!isNew && !isNewObject && differing.isEmpty()) {
            return null;
        }
        for (Object object : scenario.expected) {
            print(object, clues.printed);
        }
        return new Sighting(index, work, returns, isNew, takesNewBranch, differing, scenario.steps,
                clues.numbers, clues.texts, clues.printed);
    }

    private boolean record(Scenario scenario) {
        return referee.record(scenario, true) == null;
    }

    /** Whether the present trace, which {@code again} repeats, shows anything new. */
    private boolean isNew(Coverage coverage, Runnable again) {
        if (!coverage.hasNews() && !(coverage == ofTarget && isNewPath())) {
            return false;
        }
        return confirm(coverage, again) | (coverage == ofTarget && isNewPath() && paths.add(ofTarget.path()));
    }

    private boolean isNewPath() {
        return paths.size() < MOST_PATHS && !paths.contains(ofTarget.path());
    }

    /** How often this happens depends on what the JVM ran before, so it is not counted as work. */
    private boolean confirm(Coverage coverage, Runnable again) {
        long work = machine.work;
        again.run();
        Coverage.Trail earlier = coverage.trail();
        again.run();
        // Reflection compiles a method after some calls, and that shows in one trace.
        for (int tries = 0; tries < MOST_RETRIES && !coverage.repeats(earlier); tries++) {
            earlier = coverage.trail();
            again.run();
        }
        machine.work = work;
        boolean isNew = coverage.add(earlier);
        if (isNew) {
            coverage.comparisons(clues);
        }
        return isNew;
    }

    /** The kind of thing that the target did, which tells cases apart in code without branches. */
    private static long behaviour(Class<?> thrown, Object[] roots, Object result) {
        if (thrown != null) {
            return Snapshot.hashText(thrown.getName());
        }
        long hash = result == null ? 0 : result instanceof Boolean || result instanceof Enum ? Snapshot.hashText(result.toString())
                : result instanceof String text ? Math.min(text.length(), 3) + 1
                : result instanceof Number number && Shape.isScalar(result.getClass())
                        ? Snapshot.mix(Math.max(-3, Math.min(3, number.longValue())), Math.getExponent(number.doubleValue()) / 16)
                : Snapshot.hashText(result.getClass().isHidden() ? "" : result.getClass().getName());
        for (Object root : roots) {
            boolean isScalar = root == null || Shape.isScalar(root.getClass());
            hash = Snapshot.mix(hash, (isScalar ? Objects.equals(root, result) : root == result) ? 1 : 0);
        }
        return hash;
    }

    private void print(Object object, Set<String> printed) {
        if (object != null && (object instanceof String || !Shape.isScalar(object.getClass()))) {
            machine.metered(() -> {
                String text = object.toString();
                boolean says = text.length() <= LONGEST_PRINTED && !text.startsWith(object.getClass().getName());
                return says && printed.add(text) ? 1 : 0;
            });
        }
    }
}
