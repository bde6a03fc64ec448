package reprise.equiv;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import reprise.observe.Shape;
import reprise.observe.Snapshot;
import reprise.probe.Probes;
import reprise.wire.Reply;
import reprise.wire.Request;

/** Runs the fuzzer's scenarios, and says which reach new code and which tell a rival from the target. */
final class Explorer {
    /** A program that is set against the target. */
    private static final class Rival {
        final Program program;
        boolean throwsAlike;
        boolean stands = true;
        int agreed;

        Rival(Request request) {
            program = Program.read(request);
            throwsAlike = request.flag();
        }
    }

    /** Whole paths through the library count as new only up to this many. */
    private static final int MOST_PATHS = 150;
    private static final int LONGEST_PRINTED = 80;

    private final Machine machine;
    private final Referee referee;
    private final boolean inJdk;
    private final Coverage ofSetup;
    private final Coverage ofTarget;
    private Coverage ofRivals;
    private final Set<Long> paths = new HashSet<>();
    private final Set<Long> behaviours = new HashSet<>();

    /** Of the present scenario, if it has shown anything new. */
    private Clues clues;

    Explorer(Machine machine, Referee referee, Class<?> studied) {
        this.machine = machine;
        this.referee = referee;
        inJdk = studied.getClassLoader() != ClassLoader.getSystemClassLoader();
        ofSetup = new Coverage(inJdk, false);
        ofTarget = new Coverage(inJdk, true);
        forgetRivals();
    }

    void forgetRivals() {
        ofRivals = new Coverage(inJdk, false);
    }

    void coverage(Reply reply) {
        ofTarget.report(reply);
    }

    /** How the results of some programs print. */
    void print(Request request, Reply reply) {
        Set<String> printed = new LinkedHashSet<>();
        for (Program program : request.list(() -> Program.read(request))) {
            print(machine.run(program, new Object[0]), printed);
        }
        reply.list(printed, reply::text);
    }

    void explore(Request request, Reply reply) {
        boolean hasReceiver = request.flag();
        List<Rival> rivals = request.list(() -> new Rival(request));
        long fuel = machine.usualFuel();
        for (int count = request.integer(); count > 0; count--) {
            Scenario scenario = new Scenario(request);
            scenario.steps = new Scenario.Step[scenario.setup.steps()];
            scenario.fuel = fuel;
            explore(scenario, hasReceiver, rivals, reply);
        }
        rivals.forEach(rival -> reply.integer(rival.agreed));
    }

    private void explore(Scenario scenario, boolean hasReceiver, List<Rival> rivals, Reply reply) {
        clues = null;
        Probes.clear();
        machine.tracing = true;
        Object[] roots = machine.build(scenario);
        machine.tracing = false;
        boolean setupMayBeNew = ofSetup.hasNews();
        if (roots == null || hasReceiver && roots[0] == null || !machine.steadily(() -> record(scenario))) {
            reply.flag(false);
            return;
        }
        int ways = ofTarget.ways;
        boolean isNew = isNew(ofTarget, () -> referee.trace(referee.target, scenario));
        boolean takesNewBranch = ofTarget.ways > ways;
        isNew |= behaviours.add(behaviour(scenario));
        boolean isNewObject = setupMayBeNew && confirm(ofSetup, () -> {
            Probes.clear();
            machine.tracing = true;
            machine.build(scenario);
            machine.tracing = false;
        });
        List<Integer> differing = new ArrayList<>();
        for (int i = 0; i < rivals.size(); i++) {
            Rival rival = rivals.get(i);
            if (!rival.stands || scenario.thrown != null && !rival.throwsAlike) {
                continue;
            }
            if (machine.steadily(() -> referee.agrees(rival.program, scenario, true))) {
                rival.agreed += scenario.thrown == null ? 1 : 0;
                isNew |= isNew(ofRivals, () -> referee.trace(rival.program, scenario));
            } else if (referee.differs(rival.program, scenario)) {
                differing.add(i);
                rival.throwsAlike = false;
                rival.stands = scenario.thrown != null;
            }
        }
        boolean isNotable = isNew || isNewObject || !differing.isEmpty();
        reply.flag(isNotable);
        if (isNotable) {
            reply.flag(isNew).flag(takesNewBranch).list(differing, reply::integer);
            reply.list(List.of(scenario.steps), step -> reply.text(step.name()));
            clues = clues == null ? new Clues() : clues;
            for (Object object : scenario.expected) {
                print(object, clues.printed);
            }
            clues.write(reply);
        }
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
        machine.work = work;
        boolean isNew = coverage.add(earlier);
        if (isNew) {
            clues = clues == null ? new Clues() : clues;
            coverage.comparisons(clues);
        }
        return isNew;
    }

    /** The kind of thing that the target did, which tells cases apart in code without branches. */
    private static long behaviour(Scenario scenario) {
        if (scenario.thrown != null) {
            return Snapshot.hashText(scenario.thrown.getName());
        }
        Object[] objects = scenario.expected;
        Object result = objects[objects.length - 1];
        long hash = result == null ? 0 : result instanceof Boolean || result instanceof Enum ? Snapshot.hashText(result.toString())
                : result instanceof String text ? Math.min(text.length(), 3) + 1
                : result instanceof Number number && Shape.isScalar(result.getClass())
                        ? Snapshot.mix(Math.max(-3, Math.min(3, number.longValue())), Math.getExponent(number.doubleValue()) / 16)
                : Snapshot.hashText(result.getClass().isHidden() ? "" : result.getClass().getName());
        for (int i = 0; i < objects.length - 1; i++) {
            boolean isScalar = objects[i] == null || Shape.isScalar(objects[i].getClass());
            hash = Snapshot.mix(hash, (isScalar ? Objects.equals(objects[i], result) : objects[i] == result) ? 1 : 0);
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
