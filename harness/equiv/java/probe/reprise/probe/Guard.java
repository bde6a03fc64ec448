package reprise.probe;

import java.io.File;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * Hears from the JDK's own classes when subject code tries to exit, to start a thread or to reach
 * files, processes or the network. It refuses, and notes the attempt so that the member can be
 * named. Whatever gets past it meets the kernel's rules.
 */
public final class Guard {
    /** What the code under way has done, if anything. */
    public static volatile Hazard tripped;

    /** Whether the main thread is serving a request that runs subject code. */
    public static boolean armed;

    /** O_WRONLY and O_RDWR of open(2). */
    private static final int WRITING = 3;

    private static final List<String> READABLE = new ArrayList<>();
    private static Thread main;
    private static Thread watchdog;
    private static Path scratch;
    private static boolean outsideAllowed;

    private Guard() { }

    /** Called on the main thread. All others but the watchdog count as the subject's. */
    public static void install(Thread exempt, boolean allowOutside) {
        READABLE.addAll(List.of(System.getProperty("java.class.path").split(File.pathSeparator)));
        READABLE.addAll(List.of(System.getProperty("java.home"), "/dev/random", "/dev/urandom"));
        scratch = Path.of("").toAbsolutePath();
        outsideAllowed = allowOutside;
        watchdog = exempt;
        main = Thread.currentThread();
    }

    public static void exit() {
        if (inSubjectCode()) {
            refuse(Hazard.EXITS);
        }
    }

    public static void thread() {
        if (inSubjectCode() && !Fuel.isLoading()) {
            refuse(Hazard.THREADS);
        }
    }

    /** A process, a socket or the look-up of a host. */
    public static void outside() {
        if (inSubjectCode() && !outsideAllowed) {
            refuse(Hazard.OUTSIDE);
        }
    }

    /** A class may read its settings as it loads; that is not done with made-up arguments. */
    public static void read(Object file) {
        if (inSubjectCode() && !outsideAllowed && READABLE.stream().noneMatch(file.toString()::startsWith)
                && !Fuel.isLoading()) {
            refuse(Hazard.OUTSIDE);
        }
    }

    /** Even with the user's leave, made-up calls change files only in the worker's scratch folder. */
    public static void write(Object file) {
        if (inSubjectCode() && !(outsideAllowed && scratch.resolve(file.toString()).normalize().startsWith(scratch))) {
            refuse(Hazard.OUTSIDE);
        }
    }

    public static void open(Object file, int flags) {
        if ((flags & WRITING) == 0) {
            read(file);
        } else {
            write(file);
        }
    }

    private static boolean inSubjectCode() {
        Thread thread = Thread.currentThread();
        return main != null && (thread == main ? armed : thread != watchdog);
    }

    private static void refuse(Hazard hazard) {
        tripped = hazard;
        throw new SecurityException("refused by Reprise: " + hazard);
    }
}
