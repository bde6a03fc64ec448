package reprise.equiv;

import java.io.File;
import java.io.FilePermission;
import java.net.SocketPermission;
import java.nio.file.Path;
import java.security.Permission;
import java.util.ArrayList;
import java.util.List;

/**
 * Stops subject code from exiting and from reaching files, processes and the network, and notes
 * that it tried. This guards against accidents: it is no security boundary.
 */
@SuppressWarnings("removal")
final class Guard extends SecurityManager {
    /** What the code under way has done, if anything. */
    static volatile Hazard tripped;

    /** Whether the main thread is serving a request that runs subject code. */
    static boolean armed;

    private final Thread main = Thread.currentThread();
    private final List<String> readable = new ArrayList<>();
    private final Path scratch = Path.of("").toAbsolutePath();
    private final boolean outsideAllowed;

    private Guard(boolean outsideAllowed) {
        this.outsideAllowed = outsideAllowed;
        readable.addAll(List.of(System.getProperty("java.class.path").split(File.pathSeparator)));
        readable.addAll(List.of(System.getProperty("java.home"), "/dev/random", "/dev/urandom"));
    }

    /** Installs the guard where the JDK still allows one, which is up to version 23. */
    static void install(boolean outsideAllowed) {
        if ("allow".equals(System.getProperty("java.security.manager"))) {
            System.setSecurityManager(new Guard(outsideAllowed));
        }
    }

    @Override
    public void checkPermission(Permission permission) {
        boolean outside = permission instanceof SocketPermission ? !outsideAllowed
                : permission instanceof FilePermission && inSubjectCode()
                        && (outsideAllowed ? changesOthersFiles(permission) : !loadsCode(permission));
        if (outside && inSubjectCode()) {
            refuse(Hazard.OUTSIDE);
        }
    }

    @Override
    public void checkPermission(Permission permission, Object context) {
        checkPermission(permission);
    }

    @Override
    public void checkExit(int status) {
        if (inSubjectCode()) {
            refuse(Hazard.EXITS);
        }
    }

    /** Each new thread passes here. */
    @Override
    public void checkAccess(ThreadGroup group) {
        if (inSubjectCode() && !initialising()) {
            refuse(Hazard.THREADS);
        }
    }

    private boolean inSubjectCode() {
        Thread thread = Thread.currentThread();
        return thread == main ? armed : !(thread instanceof Watchdog);
    }

    /** Even with the user's leave, made-up calls change files only in the worker's scratch folder. */
    private boolean changesOthersFiles(Permission permission) {
        return (permission.getActions().contains("write") || permission.getActions().contains("delete"))
                && !scratch.resolve(permission.getName()).normalize().startsWith(scratch);
    }

    private boolean loadsCode(Permission permission) {
        return permission.getActions().startsWith("read") && !permission.getActions().contains("write")
                && (readable.stream().anyMatch(permission.getName()::startsWith) || initialising());
    }

    /** A class may read its settings as it loads; that is not done with made-up arguments. */
    private static boolean initialising() {
        return StackWalker.getInstance().walk(frames -> frames.anyMatch(frame ->
                frame.getMethodName().equals("<clinit>") || frame.getMethodName().equals("loadClass")));
    }

    private static void refuse(Hazard hazard) {
        tripped = hazard;
        throw new SecurityException("refused by Reprise: " + hazard);
    }
}
