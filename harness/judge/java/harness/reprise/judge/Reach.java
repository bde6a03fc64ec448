package reprise.judge;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;

/** The code that the method and the claims call, nearest first: its classes and its constants. */
final class Reach {
    private static final int MOST_METHODS = 300;
    private static final int MOST_OVERRIDERS = 6;
    /** Jazzer takes tens of milliseconds to instrument a class. */
    private static final int MOST_CLASSES = 16;
    private static final int LONGEST_TEXT = 24;

    final Set<String> classes = new LinkedHashSet<>();
    final Set<Long> numbers = new LinkedHashSet<>();
    final Set<String> texts = new LinkedHashSet<>();

    private final Library library;
    private final String target;
    private final Map<String, ClassReader> readers = new HashMap<>();
    private final Set<String> seen = new HashSet<>();
    private final Deque<String[]> open = new ArrayDeque<>();

    Reach(Library library, String target, List<String> bodies) {
        this.library = library;
        this.target = target;
        classes.add(target);
        for (String body : bodies) {
            open.add(new String[] {body, "run", null});
        }
        for (int count = 0; count < MOST_METHODS + bodies.size() && !open.isEmpty(); count++) {
            String[] method = open.remove();
            scan(method[0], method[1], method[2]);
        }
        classes.removeIf(name -> name.startsWith("java/lang/"));
    }

    private void follow(String owner, String name, String descriptor) {
        // The judge and Jazzer run on java.lang and java.util, whose coverage would be noise.
        boolean plumbing = owner.startsWith("java/") && !owner.startsWith("java/math/")
                && !owner.startsWith("java/time/") && !owner.startsWith("java/net/URI") && !isAboveTarget(owner);
        boolean internal = owner.startsWith("jdk/") || owner.startsWith("sun/") || owner.startsWith("[");
        if (!plumbing && !internal && seen.add(owner + name + descriptor)) {
            open.add(new String[] {owner, name, descriptor});
        }
    }

    private boolean isAboveTarget(String owner) {
        for (String name = target; name != null && reader(name) != null; name = reader(name).getSuperName()) {
            if (name.equals(owner)) {
                return !owner.equals("java/lang/Object");
            }
        }
        return false;
    }

    private ClassReader reader(String name) {
        return readers.computeIfAbsent(name, absent -> {
            byte[] code = Library.bytes(name);
            return code == null ? null : new ClassReader(code);
        });
    }

    private void scan(String owner, String name, String descriptor) {
        ClassReader reader = reader(owner);
        if (reader == null) {
            return;
        }
        List<Integer> declared = new ArrayList<>();
        reader.accept(new ClassVisitor(Opcodes.ASM9) {
            @Override
            public MethodVisitor visitMethod(int access, String method, String type, String generic, String[] thrown) {
                if (!method.equals(name) || descriptor != null && !type.equals(descriptor)) {
                    return null;
                }
                declared.add(access);
                return new Collector();
            }
        }, ClassReader.SKIP_DEBUG | ClassReader.SKIP_FRAMES);
        if (declared.isEmpty()) {
            if (reader.getSuperName() != null) {
                follow(reader.getSuperName(), name, descriptor);
            }
        } else if ((declared.get(0) & Opcodes.ACC_ABSTRACT) != 0) {
            follow(target, name, descriptor);
            library.descendants(owner).stream().limit(MOST_OVERRIDERS)
                    .forEach(child -> follow(child, name, descriptor));
        } else if (descriptor != null && classes.size() < MOST_CLASSES && classes.add(owner)) {
            follow(owner, "<clinit>", "()V");
        }
    }

    private final class Collector extends MethodVisitor {
        Collector() {
            super(Opcodes.ASM9);
        }

        @Override
        public void visitMethodInsn(int opcode, String owner, String name, String type, boolean isInterface) {
            if (!owner.endsWith("Exception")) {
                follow(owner, name, type);
            }
        }

        @Override
        public void visitIntInsn(int opcode, int operand) {
            if (opcode != Opcodes.NEWARRAY) {
                numbers.add((long) operand);
            }
        }

        @Override
        public void visitLdcInsn(Object value) {
            if (value instanceof Number number) {
                numbers.add(number.longValue());
            } else if (value instanceof String text && !text.isEmpty() && text.length() <= LONGEST_TEXT) {
                texts.add(text);
            }
        }

        @Override
        public void visitLookupSwitchInsn(Label otherwise, int[] keys, Label[] labels) {
            for (int key : keys) {
                numbers.add((long) key);
            }
        }

        @Override
        public void visitTableSwitchInsn(int first, int last, Label otherwise, Label... labels) {
            for (int i = 0; i < labels.length; i++) {
                if (labels[i] != otherwise) {
                    numbers.add((long) first + i);
                }
            }
        }
    }
}
