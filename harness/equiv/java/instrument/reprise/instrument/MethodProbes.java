package reprise.instrument;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import reprise.probe.Site;

/** Adds the probes of one method. They bring no jumps, so its stack map frames stay as they are. */
final class MethodProbes extends MethodVisitor {
    private static final String PROBES = "reprise/probe/Probes";
    private static final String FUEL = "reprise/probe/Fuel";
    private static final int MOST_WAYS = Long.SIZE;

    /** In the order of the jump instructions, of which each family has six or the first two. */
    private static final Site.Test[] TESTS = Site.Test.values();
    private static final Set<String> TEXT_TESTS = Set.of("equals", "equalsIgnoreCase", "contentEquals", "startsWith",
            "endsWith", "contains", "indexOf", "lastIndexOf", "compareTo");

    private final String method;
    private final boolean inJdk;
    private final Set<Label> passed = new HashSet<>();
    private int sites;

    MethodProbes(MethodVisitor next, String method, boolean inJdk) {
        super(Opcodes.ASM9, next);
        this.method = method;
        this.inJdk = inJdk;
    }

    @Override
    public void visitLabel(Label label) {
        passed.add(label);
        super.visitLabel(label);
    }

    @Override
    public void visitJumpInsn(int opcode, Label label) {
        if (passed.contains(label)) {
            call(FUEL, "turn", "()V");
        }
        if (opcode >= Opcodes.IFEQ && opcode <= Opcodes.IFLE) {
            super.visitInsn(Opcodes.DUP);
            super.visitInsn(Opcodes.ICONST_0);
            jump(opcode - Opcodes.IFEQ, "ints", "(III)V");
        } else if (opcode >= Opcodes.IF_ICMPEQ && opcode <= Opcodes.IF_ICMPLE) {
            super.visitInsn(Opcodes.DUP2);
            jump(opcode - Opcodes.IF_ICMPEQ, "ints", "(III)V");
        } else if (opcode == Opcodes.IF_ACMPEQ || opcode == Opcodes.IF_ACMPNE) {
            super.visitInsn(Opcodes.DUP2);
            jump(opcode - Opcodes.IF_ACMPEQ, "references", "(Ljava/lang/Object;Ljava/lang/Object;I)V");
        } else if (opcode == Opcodes.IFNULL || opcode == Opcodes.IFNONNULL) {
            super.visitInsn(Opcodes.DUP);
            super.visitInsn(Opcodes.ACONST_NULL);
            jump(opcode - Opcodes.IFNULL, "references", "(Ljava/lang/Object;Ljava/lang/Object;I)V");
        }
        super.visitJumpInsn(opcode, label);
    }

    @Override
    public void visitTableSwitchInsn(int low, int high, Label otherwise, Label... labels) {
        int[] keys = new int[labels.length];
        for (int i = 0; i < keys.length; i++) {
            keys[i] = low + i;
        }
        choice(otherwise, keys, labels);
        super.visitTableSwitchInsn(low, high, otherwise, labels);
    }

    @Override
    public void visitLookupSwitchInsn(Label otherwise, int[] keys, Label[] labels) {
        choice(otherwise, keys, labels);
        super.visitLookupSwitchInsn(otherwise, keys, labels);
    }

    @Override
    public void visitInsn(int opcode) {
        if (opcode == Opcodes.LCMP) {
            call(PROBES, "longs", "(JJ)I");
        } else if (opcode >= Opcodes.FCMPL && opcode <= Opcodes.DCMPG) {
            super.visitInsn(opcode == Opcodes.FCMPL || opcode == Opcodes.DCMPL ? Opcodes.ICONST_M1 : Opcodes.ICONST_1);
            boolean narrow = opcode <= Opcodes.FCMPG;
            call(PROBES, narrow ? "floats" : "doubles", narrow ? "(FFI)I" : "(DDI)I");
        } else {
            super.visitInsn(opcode);
        }
    }

    @Override
    public void visitIntInsn(int opcode, int operand) {
        if (opcode == Opcodes.NEWARRAY) {
            allocate();
        }
        super.visitIntInsn(opcode, operand);
    }

    @Override
    public void visitTypeInsn(int opcode, String type) {
        if (opcode == Opcodes.ANEWARRAY) {
            allocate();
        }
        super.visitTypeInsn(opcode, type);
    }

    @Override
    public void visitMethodInsn(int opcode, String owner, String name, String descriptor, boolean isInterface) {
        boolean takesOneObject = descriptor.startsWith("(L") && descriptor.indexOf(';') + 1 == descriptor.indexOf(')');
        if (opcode == Opcodes.INVOKEVIRTUAL && takesOneObject && TEXT_TESTS.contains(name)
                && (owner.equals("java/lang/String") || owner.equals("java/lang/Object"))) {
            super.visitInsn(Opcodes.DUP2);
            call(PROBES, "texts", "(Ljava/lang/Object;Ljava/lang/Object;)V");
        } else if (descriptor.equals("(Ljava/lang/Class;I)Ljava/lang/Object;")
                && (name.equals("newInstance") || name.equals("allocateUninitializedArray"))) {
            allocate();
        }
        super.visitMethodInsn(opcode, owner, name, descriptor, isInterface);
    }

    @Override
    public void visitMaxs(int stack, int locals) {
        super.visitMaxs(stack + 3, locals);
    }

    private void jump(int test, String probe, String descriptor) {
        super.visitLdcInsn(Site.ofJump(method, sites++, inJdk, TESTS[test]));
        call(PROBES, probe, descriptor);
    }

    /** Keys that lead to the same code share a way out. */
    private void choice(Label otherwise, int[] keys, Label[] labels) {
        List<Label> targets = new ArrayList<>(List.of(otherwise));
        int[] ways = new int[keys.length];
        for (int i = 0; i < keys.length; i++) {
            if (!targets.contains(labels[i])) {
                targets.add(labels[i]);
            }
            ways[i] = targets.indexOf(labels[i]) % MOST_WAYS;
        }
        super.visitInsn(Opcodes.DUP);
        super.visitLdcInsn(Site.ofSwitch(method, sites++, inJdk, keys, ways));
        call(PROBES, "choice", "(II)V");
    }

    private void allocate() {
        super.visitInsn(Opcodes.DUP);
        call(FUEL, "allocate", "(I)V");
    }

    private void call(String owner, String name, String descriptor) {
        super.visitMethodInsn(Opcodes.INVOKESTATIC, owner, name, descriptor, false);
    }
}
