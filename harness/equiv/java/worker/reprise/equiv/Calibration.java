package reprise.equiv;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import reprise.observe.Observer;
import reprise.observe.Snapshot;
import reprise.probe.Fuel;
import reprise.probe.Guard;
import reprise.probe.Hazard;

/** Finds the observers that cannot be trusted: they vary between runs, change the object, are slow or are unruly. */
final class Calibration implements Snapshot.Listener {
    private record Reading(Observer observer, long hash) { }

    /** The hazard is null for an observer that changes its object. */
    record Distrusted(String observer, Hazard hazard) { }

    /** An observer is slow if it takes more fuel than this in a quarter of the scenarios that read it, and in three. */
    private static final long SLOW_FUEL = 30_000;

    private final Machine machine;
    private final Map<String, Hazard> distrusted = new TreeMap<>();
    private final Deque<Reading> open = new ArrayDeque<>();
    private List<Reading> readings;

    /** The most fuel that each observer took in the last look, without those inside it. */
    private final Map<String, Long> fuel = new HashMap<>();
    private long spent;

    /** Set once the scenarios are known to be steady. Any variation is then the observer's own. */
    private final Program target;

    private Calibration(Machine machine, Program target) {
        this.machine = machine;
        this.target = target;
    }

    static List<Distrusted> serve(Machine machine, Program target, Request.Calibrate request) {
        Calibration calibration = new Calibration(machine, request.areSteady() ? target : null);
        List<Scenario> scenarios = Scenario.of(request.scenarios());
        calibration.findUnstable(scenarios);
        if (calibration.distrusted.isEmpty() && calibration.target == null) {
            scenarios.stream().limit(12).forEach(calibration::findMutators);
        }
        return calibration.distrusted.entrySet().stream().map(entry -> new Distrusted(entry.getKey(), entry.getValue())).toList();
    }

    @Override
    public void enter(Observer observer, Object probeOrIndex) {
        charge();
        open.push(new Reading(observer, 0));
    }

    @Override
    public void leaf(Object value, long hash) {
        if (value == StackOverflowError.class || value == OutOfMemoryError.class) {
            Guard.tripped = value == OutOfMemoryError.class ? Hazard.MEMORY : Hazard.STACK;
        } else if (value == Fuel.Empty.class) {
            Guard.tripped = Fuel.ranOut;
        }
    }

    @Override
    public void leave(long hash) {
        charge();
        Observer observer = open.pop().observer;
        if (observer != null) {
            readings.add(new Reading(observer, hash));
            if (Guard.tripped != null) {
                distrusted.put(observer.key, Guard.tripped);
                Guard.tripped = null;
            }
        }
    }

    private void charge() {
        long now = Fuel.spent();
        Observer running = open.isEmpty() ? null : open.peek().observer;
        if (running != null) {
            fuel.merge(running.inheritedKey, now - spent, Math::max);
        }
        spent = now;
    }

    private List<Reading> look(Scenario scenario) {
        fuel.clear();
        readings = new ArrayList<>();
        open.clear();
        Object[] roots = machine.build(scenario);
        if (roots != null) {
            Object result = target == null ? null : machine.run(target, roots);
            Guard.tripped = null;
            machine.snapshot.listener = this;
            machine.state(roots, true);
            machine.value(result, roots, true);
            machine.snapshot.listener = null;
        }
        return readings;
    }

    /** An observer that varies on only some objects is sound: those objects were built from the clock, say. */
    private void findUnstable(List<Scenario> scenarios) {
        List<List<Reading>> first = scenarios.stream().map(this::look).toList();
        Machine.awaitTick();
        Map<String, Integer> read = new HashMap<>();
        Map<String, Integer> varied = new HashMap<>();
        Map<String, List<Long>> fuels = new HashMap<>();
        for (int i = 0; i < scenarios.size(); i++) {
            Set<String> culprits = new HashSet<>();
            for (int repeat = 0; repeat < (culprits.isEmpty() ? 3 : 8); repeat++) {
                addFirstDifference(first.get(i), look(scenarios.get(i)), culprits);
            }
            // By the last look, caches have been filled.
            fuel.forEach((key, used) -> fuels.computeIfAbsent(key, any -> new ArrayList<>()).add(used));
            culprits.forEach(key -> varied.merge(key, 1, Integer::sum));
            first.get(i).stream().map(reading -> reading.observer.key).distinct()
                    .forEach(key -> read.merge(key, 1, Integer::sum));
        }
        fuels.forEach((key, all) -> {
            if (all.stream().filter(used -> used > SLOW_FUEL).count() >= Math.max(3, all.size() / 4)) {
                distrusted.putIfAbsent(key, Hazard.SLOW);
            }
        });
        varied.forEach((key, count) -> {
            if (target != null || count >= 0.9 * read.get(key)) {
                distrusted.put(key, Hazard.UNSTABLE);
            }
        });
    }

    /** Readings come innermost first, so the first that differs is the cause of the others. */
    private static void addFirstDifference(List<Reading> first, List<Reading> second, Set<String> culprits) {
        for (int i = 0; i < Math.min(first.size(), second.size()); i++) {
            if (first.get(i).hash != second.get(i).hash) {
                culprits.add(first.get(i).observer.key);
                return;
            }
        }
    }

    private void findMutators(Scenario scenario) {
        Object[] roots = machine.build(scenario);
        if (roots == null || roots.length == 0 || roots[0] == null) {
            return;
        }
        long untouched = machine.state(roots, false);
        if (machine.state(roots, false) == untouched || machine.state(machine.build(scenario), false) != untouched) {
            return;
        }
        for (Observer observer : machine.snapshot.observers(roots[0])) {
            Object[] fresh = machine.build(scenario);
            machine.snapshot.begin(fresh, false);
            machine.metered(() -> machine.snapshot.read(fresh[0], observer));
            machine.output.hash = 0;
            if (machine.state(fresh, false) != untouched) {
                distrusted.put(observer.key, null);
            }
        }
    }
}
