package reprise.leash;

import java.nio.file.Path;
import java.util.List;

/**
 * Stops fuzzed code that runs long, allocates much or reaches outside the JVM. It counts steps and
 * not time, so that rulings do not depend on the machine. It is on the boot class path, since the
 * JDK's own classes call it.
 */
public final class Leash {
    private static final int LONGEST_ARRAY = 1 << 18;
    private static final int ELEMENTS_A_STEP = 64;
    private static final long UNLIMITED = Long.MAX_VALUE;
    private static final Error PULLED = new VirtualMachineError("pulled by the leash") {
        private static final long serialVersionUID = 1;
    };

    private static List<Path> readable = List.of();
    private static Thread holder;
    private static long allowance;
    private static long left = UNLIMITED;
    private static long spent;
    private static boolean pulled;

    private Leash() {}

    /** Names the files and folders that fuzzed code may read. */
    public static void allowReading(List<Path> roots) {
        readable = roots;
    }

    /** Gives the current thread so many steps. */
    public static void hold(long steps) {
        holder = Thread.currentThread();
        allowance = steps;
        left = steps;
        pulled = false;
    }

    /** Ends {@link #hold}, and tells whether the code was stopped, even if it caught the error. */
    public static boolean release() {
        spent += allowance - Math.max(left, 0);
        holder = null;
        left = UNLIMITED;
        return pulled;
    }

    /** The steps of all code that was held so far. */
    public static long spent() {
        return spent;
    }

    /** Counts work that the judge does itself. */
    public static void charge(long steps) {
        spent += steps;
    }

    /** Called on entering a method and in each round of a loop. */
    public static void step() {
        if (--left < 0) {
            pullUnlessLinking();
        }
    }

    /** Called before an array is made. */
    public static void allocate(int length) {
        if (length > LONGEST_ARRAY) {
            pullUnlessLinking();
        } else if (length > 0) {
            left -= length / ELEMENTS_A_STEP;
        }
    }

    /** Called before a file is opened for reading. */
    public static void read(String file) {
        if (holder == Thread.currentThread()) {
            Path path = Path.of(file).toAbsolutePath().normalize();
            if (readable.stream().noneMatch(path::startsWith)) {
                forbid();
            }
        }
    }

    /** Called before anything else that reaches outside. */
    public static void forbid() {
        if (holder == Thread.currentThread()) {
            pulled = true;
            throw PULLED;
        }
    }

    /** An error in loading or initialising a class would spoil that class for good. */
    private static void pullUnlessLinking() {
        if (holder != Thread.currentThread()) {
            return;
        }
        long before = left;
        left = UNLIMITED;
        if (StackWalker.getInstance().walk(frames -> frames.anyMatch(Leash::isLinking))) {
            left = allowance;
        } else {
            left = before;
            forbid();
        }
    }

    private static boolean isLinking(StackWalker.StackFrame frame) {
        String owner = frame.getClassName();
        return frame.getMethodName().equals("<clinit>")
                || owner.equals("java.lang.ClassLoader")
                || owner.equals("java.lang.invoke.MethodHandleNatives")
                || owner.startsWith("sun.instrument.");
    }
}
