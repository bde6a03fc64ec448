package reprise.tests;

import java.util.ArrayList;
import java.util.List;

/** What probed code calls: it records the statements reached, and cuts off endless loops. */
public final class Probe {
    private static boolean[] reached = new boolean[0];
    private static long steps;
    private static long limit = Long.MAX_VALUE;

    private Probe() {}

    /** The statement with this number is about to run. */
    public static void hit(int statement) {
        reached[statement] = true;
        tick();
    }

    /** Counts a step. Past the limit every step throws, so that no handler can carry on. */
    public static void tick() {
        if (++steps > limit) {
            throw new Error("too many steps");
        }
    }

    static void prepare(int statements, long stepLimit) {
        reached = new boolean[statements];
        limit = stepLimit;
        steps = 0;
    }

    static boolean exceeded() {
        return steps > limit;
    }

    /** The steps since the last call. */
    static long takeSteps() {
        long taken = steps;
        steps = 0;
        return taken;
    }

    /** The statements reached since the last call. */
    static List<Integer> takeReached() {
        List<Integer> taken = new ArrayList<>();
        for (int i = 0; i < reached.length; i++) {
            if (reached[i]) {
                reached[i] = false;
                taken.add(i);
            }
        }
        return taken;
    }
}
