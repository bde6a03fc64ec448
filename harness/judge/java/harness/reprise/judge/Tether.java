package reprise.judge;

import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;

/** Writes calls of the leash into a class. */
final class Tether extends ClassVisitor {
    private static final String LEASH = "reprise/leash/Leash";
    /** The JDK's ways out of the JVM, which fuzzed code may not take. */
    private static final Map<String, Set<String>> EXITS = Map.of(
            "java/io/File", Set.of("createNewFile", "createTempFile", "delete", "deleteOnExit", "mkdir",
                    "normalizedList", "renameTo", "setExecutable", "setLastModified", "setReadOnly",
                    "setReadable", "setWritable"),
            "java/io/FileOutputStream", Set.of("open"),
            "java/lang/ProcessBuilder", Set.of("start", "startPipeline"),
            "java/lang/Runtime", Set.of("exit", "halt"),
            "java/lang/Thread", Set.of("start"),
            "java/net/InetAddress", Set.of("getAllByName", "getHostFromNameService", "getLocalHost", "isReachable"),
            "java/util/concurrent/locks/LockSupport", Set.of("park", "parkNanos", "parkUntil"),
            "sun/nio/ch/Net", Set.of("socket", "serverSocket"),
            "sun/nio/fs/UnixFileSystemProvider", Set.of("copy", "createDirectory", "createLink",
                    "createSymbolicLink", "implDelete", "move", "newAsynchronousFileChannel", "newByteChannel",
                    "newDirectoryStream", "newFileChannel"));
    /** Their method {@code open} takes a path first. Classes and time zones are read through them. */
    private static final Set<String> READERS = Set.of("java/io/FileInputStream", "java/io/RandomAccessFile");

    private final String owner;
    private final boolean countsSteps;

    private Tether(ClassWriter writer, String owner, boolean countsSteps) {
        super(Opcodes.ASM9, writer);
        this.owner = owner;
        this.countsSteps = countsSteps;
    }

    static List<String> exits() {
        return Stream.concat(EXITS.keySet().stream(), READERS.stream()).toList();
    }

    static boolean isExit(String name) {
        return EXITS.containsKey(name) || READERS.contains(name);
    }

    static byte[] attach(byte[] code, boolean countsSteps) {
        ClassReader reader = new ClassReader(code);
        ClassWriter writer = new ClassWriter(reader, 0);
        reader.accept(new Tether(writer, reader.getClassName(), countsSteps), 0);
        return writer.toByteArray();
    }

    @Override
    public MethodVisitor visitMethod(int access, String name, String descriptor, String generic, String[] thrown) {
        return new MethodVisitor(api, super.visitMethod(access, name, descriptor, generic, thrown)) {
            private final Set<Label> passed = new HashSet<>();

            @Override
            public void visitCode() {
                super.visitCode();
                if (EXITS.getOrDefault(owner, Set.of()).contains(name)) {
                    call("forbid", "()V");
                } else if (READERS.contains(owner) && name.equals("open")) {
                    super.visitVarInsn(Opcodes.ALOAD, 1);
                    call("read", "(Ljava/lang/String;)V");
                } else if (countsSteps) {
                    call("step", "()V");
                }
            }

            @Override
            public void visitLabel(Label label) {
                passed.add(label);
                super.visitLabel(label);
            }

            @Override
            public void visitJumpInsn(int opcode, Label target) {
                if (countsSteps && passed.contains(target)) {
                    call("step", "()V");
                }
                super.visitJumpInsn(opcode, target);
            }

            @Override
            public void visitIntInsn(int opcode, int operand) {
                if (opcode == Opcodes.NEWARRAY) {
                    checkLength();
                }
                super.visitIntInsn(opcode, operand);
            }

            @Override
            public void visitTypeInsn(int opcode, String type) {
                if (opcode == Opcodes.ANEWARRAY) {
                    checkLength();
                }
                super.visitTypeInsn(opcode, type);
            }

            @Override
            public void visitMaxs(int stack, int locals) {
                super.visitMaxs(stack + 1, locals);
            }

            private void checkLength() {
                super.visitInsn(Opcodes.DUP);
                call("allocate", "(I)V");
            }

            private void call(String method, String type) {
                super.visitMethodInsn(Opcodes.INVOKESTATIC, LEASH, method, type, false);
            }
        };
    }
}
