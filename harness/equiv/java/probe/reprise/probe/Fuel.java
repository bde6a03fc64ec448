package reprise.probe;

/**
 * Bounds a call by the turns of its loops and the arrays that it makes. A call that would hang so
 * ends at the same point on every machine, and costs no new JVM.
 */
public final class Fuel {
    /** Thrown into code that has used up its fuel. */
    public static final class Empty extends Error {
        private static final long serialVersionUID = 1;
    }

    private static final int ELEMENTS_PER_TURN = 4;

    /** Why the last filling ran out; null if it did not. */
    public static Hazard ranOut;

    /** All the fuel that has been used. */
    public static long used;

    private static long left = Long.MAX_VALUE;
    private static long filling = Long.MAX_VALUE;
    private static Thread driver;

    private Fuel() { }

    /** Lets the calling thread run for so many turns. */
    public static void fill(long turns) {
        driver = Thread.currentThread();
        ranOut = null;
        left = filling = turns;
    }

    /** Ends the bound. */
    public static void drain() {
        used += filling - left;
        left = filling = Long.MAX_VALUE;
    }

    /** Lifts the bound for work of our own, until what this returns is given to {@link #resume}. */
    public static long pause() {
        long before = left;
        left = Long.MAX_VALUE;
        return before;
    }

    public static void resume(long before) {
        left = before;
    }

    public static void turn() {
        if (--left < 0) {
            runOut(Hazard.HANGS);
        }
    }

    public static void allocate(int elements) {
        if (elements > 0 && (left -= elements / ELEMENTS_PER_TURN) < 0) {
            runOut(Hazard.MEMORY);
        }
    }

    /** Whether a class or a resource is being loaded. If that were cut short, it would fail for ever. */
    static boolean isLoading() {
        return StackWalker.getInstance().walk(frames -> frames.anyMatch(frame ->
                frame.getMethodName().equals("<clinit>") || frame.getMethodName().equals("loadClass")
                        || frame.getClassName().equals("java.util.ResourceBundle")
                        || frame.getClassName().equals("java.lang.invoke.MethodHandleNatives")));
    }

    private static void runOut(Hazard hazard) {
        if (Thread.currentThread() != driver) {
            return;
        }
        left = Long.MAX_VALUE;
        boolean isLoading = isLoading();
        // The code that unwinds needs fuel too.
        left = filling;
        if (!isLoading) {
            used += filling;
            ranOut = hazard;
            throw new Empty();
        }
    }
}
