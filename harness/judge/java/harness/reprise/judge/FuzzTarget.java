package reprise.judge;

import java.io.IOException;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.lang.instrument.UnmodifiableClassException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;

/** What Jazzer calls. It ends the run when the work is done, and writes the rulings. */
public final class FuzzTarget {
    private static final int MOST_INPUTS = 40_000;
    private static final int FEWEST_INPUTS = 1_500;
    /** In steps of the leash. Each claim that is still open adds to it, since each is run. */
    private static final long WORK = 24_000_000;
    private static final long WORK_A_CLAIM = 3_000_000;
    /** One mutant in so many is replaced by a wholly new input, since mutants stay near their parents. */
    private static final int FRESH_ODDS = 6;
    /** Only a hang that the leash cannot see takes so long. */
    private static final long STUCK_MILLIS = 20_000;
    private static final PrintStream LOG = System.err;

    private static Target target;
    private static Hearing hearing;
    private static int seeds;
    private static volatile long runs;

    private FuzzTarget() {}

    static void prepare(Target method, List<Claim> claims, int seedCount) {
        target = method;
        hearing = new Hearing(method, claims);
        seeds = seedCount;
        Thread watchdog = new Thread(FuzzTarget::watch);
        watchdog.setDaemon(true);
        watchdog.start();
    }

    /** Called by Jazzer before its first run. */
    public static void fuzzerInitialize() throws UnmodifiableClassException {
        Agent.catchUp();
        Trial.captureOutput();
    }

    /** Called by Jazzer for each input. */
    public static void fuzzerTestOneInput(byte[] bytes) {
        long hash = Heap.mix(0, Arrays.hashCode(bytes));
        boolean isFresh = ++runs > seeds && Math.floorMod(hash, FRESH_ODDS) == 0;
        try {
            hearing.hear(isFresh ? Tape.random(hash) : bytes);
        } catch (RuntimeException | Error fault) {
            // Jazzer would take it for a finding, and end as if the run were whole.
            fault.printStackTrace(LOG);
            Runtime.getRuntime().halt(1);
        }
        long open = hearing.claims.stream().filter(claim -> claim.isOpen(false)).count();
        boolean isSpent = hearing.work() > WORK + open * WORK_A_CLAIM && runs > FEWEST_INPUTS;
        if (open == 0 || isSpent || hearing.inputs() >= MOST_INPUTS) {
            fuzzerTearDown();
        }
    }

    /** Called by Jazzer after its last run. */
    public static void fuzzerTearDown() {
        try {
            int enough = target.enoughInputs();
            Files.write(Path.of("rulings"), hearing.claims.stream().map(claim -> claim.ruling(enough)).toList());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        Runtime.getRuntime().halt(0);
    }

    private static void watch() {
        try {
            for (long before = -1; runs != before || runs == 0; Thread.sleep(STUCK_MILLIS)) {
                before = runs;
            }
            Files.createFile(Path.of("stuck"));
        } catch (InterruptedException | IOException e) {
            LOG.println(e);
        }
        Runtime.getRuntime().halt(1);
    }
}
