package reprise.instrument;

import java.util.List;
import java.util.Map;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/** Makes the methods through which the JDK reaches the outside ask the guard first. */
final class Guards extends MethodVisitor {
    private static final String GUARD = "reprise/probe/Guard";
    private static final String UNIX = "sun/nio/fs/UnixNativeDispatcher";

    /** The guard's method, and the variable that holds the file, if it is about one. */
    private record Rule(String check, int file, List<String> methods) {
        Rule(String check, int file, String methods) {
            this(check, file, List.of(methods.split(" ")));
        }
    }

    private static final int NO_FILE = -1;
    private static final Map<String, List<Rule>> RULES = Map.of(
            "java/lang/Runtime", List.of(new Rule("exit", NO_FILE, "exit halt")),
            "java/lang/Thread", List.of(new Rule("thread", NO_FILE, "start")),
            "java/lang/VirtualThread", List.of(new Rule("thread", NO_FILE, "start")),
            "java/lang/ProcessImpl", List.of(new Rule("outside", NO_FILE, "start")),
            "java/net/InetAddress", List.of(new Rule("outside", NO_FILE, "getAllByName0 getHostFromNameService getLocalHost")),
            "sun/nio/ch/Net", List.of(new Rule("outside", NO_FILE, "socket serverSocket")),
            "java/io/FileInputStream", List.of(new Rule("read", 1, "open")),
            "java/io/FileOutputStream", List.of(new Rule("write", 1, "open")),
            "java/io/RandomAccessFile", List.of(new Rule("open", 1, "open")),
            "java/io/File", List.of(
                    new Rule("read", 0, "exists isDirectory isFile isHidden canRead canWrite canExecute lastModified length normalizedList"),
                    new Rule("write", 0, "createNewFile delete deleteOnExit mkdir renameTo setLastModified setReadOnly setWritable setReadable setExecutable"),
                    new Rule("outside", NO_FILE, "createTempFile")));
    private static final Rule UNIX_READS = new Rule("read", 0, "readlink realpath stat stat2 lstat opendir access exists statvfs");

    private final String check;
    private final int file;
    private final boolean isRandomAccess;

    private Guards(MethodVisitor next, String owner, String check, int file) {
        super(Opcodes.ASM9, next);
        this.check = check;
        this.file = file;
        isRandomAccess = owner.equals("java/io/RandomAccessFile");
    }

    /** Whether any guard stands in a class. */
    static boolean stand(String owner) {
        return RULES.containsKey(owner) || owner.equals(UNIX);
    }

    static MethodVisitor on(MethodVisitor next, String owner, String name, String descriptor) {
        for (Rule rule : RULES.getOrDefault(owner, List.of())) {
            if (rule.methods.contains(name)) {
                return new Guards(next, owner, rule.check, rule.file);
            }
        }
        // Each system call that takes a path has a static method here. No wide value comes before the path.
        Type[] parameters = owner.equals(UNIX) && !name.equals("copyToNativeBuffer") ? Type.getArgumentTypes(descriptor) : new Type[0];
        for (int i = 0; i < parameters.length; i++) {
            if (parameters[i].getClassName().equals("sun.nio.fs.UnixPath")) {
                next = new Guards(next, owner, name.equals("open") ? name : UNIX_READS.methods.contains(name) ? "read" : "write", i);
            }
        }
        return next;
    }

    @Override
    public void visitCode() {
        super.visitCode();
        if (file != NO_FILE) {
            super.visitVarInsn(Opcodes.ALOAD, file);
        }
        boolean hasFlags = check.equals("open");
        if (hasFlags) {
            super.visitVarInsn(Opcodes.ILOAD, file + 1);
        }
        if (isRandomAccess) {
            // Its own flags have 1 for reading and 2 for writing too.
            super.visitInsn(Opcodes.ICONST_2);
            super.visitInsn(Opcodes.IAND);
        }
        String descriptor = file == NO_FILE ? "()V" : hasFlags ? "(Ljava/lang/Object;I)V" : "(Ljava/lang/Object;)V";
        super.visitMethodInsn(Opcodes.INVOKESTATIC, GUARD, check, descriptor, false);
    }

    @Override
    public void visitMaxs(int stack, int locals) {
        super.visitMaxs(Math.max(stack, 3), locals);
    }
}
