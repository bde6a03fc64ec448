package reprise.splice;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiPredicate;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.FieldVisitor;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.MethodNode;

/** Puts the methods with probes, of a part of a file that was compiled alone, into the classes of the whole. */
public final class Splicer implements BiPredicate<Map<String, byte[]>, Map<String, byte[]>> {
    /** Changes all of {@code whole} that it should, or else nothing and returns false. Classes go by name. */
    @Override
    public boolean test(Map<String, byte[]> part, Map<String, byte[]> whole) {
        try {
            Map<String, ClassNode> classes = new HashMap<>();
            for (byte[] bytes : part.values()) {
                ClassNode type = new ClassNode();
                new ClassReader(bytes).accept(type, 0);
                classes.put(type.name, type);
            }
            Map<String, byte[]> changed = new HashMap<>();
            for (ClassNode type : classes.values()) {
                List<MethodNode> methods = new Graft(type, classes, (owner, field) -> has(whole, owner, field)).methods();
                if (!methods.isEmpty()) {
                    String name = type.name.replace('/', '.');
                    changed.put(name, with(methods, whole.get(name)));
                }
            }
            whole.putAll(changed);
            return !changed.isEmpty();
        } catch (IllegalArgumentException | IndexOutOfBoundsException unfit) {
            // So ASM refuses the classes of a later JDK, and a class that has grown too large.
            return false;
        }
    }

    private static boolean has(Map<String, byte[]> classes, String owner, String field) {
        List<String> fields = new ArrayList<>();
        new ClassReader(classes.get(owner.replace('/', '.'))).accept(new ClassVisitor(Opcodes.ASM9) {
            @Override
            public FieldVisitor visitField(int access, String name, String type, String signature, Object value) {
                fields.add(name);
                return null;
            }
        }, ClassReader.SKIP_CODE);
        return fields.contains(field);
    }

    /** A writer that is made from its reader copies the other methods without reading them. */
    private static byte[] with(List<MethodNode> methods, byte[] bytes) {
        Map<String, MethodNode> pending = new HashMap<>();
        methods.forEach(method -> pending.put(method.name + method.desc, method));
        ClassReader reader = new ClassReader(bytes);
        ClassWriter writer = new ClassWriter(reader, 0);
        reader.accept(new ClassVisitor(Opcodes.ASM9, writer) {
            @Override
            public MethodVisitor visitMethod(int access, String name, String type, String signature, String[] thrown) {
                MethodNode method = pending.remove(name + type);
                if (method == null) {
                    return super.visitMethod(access, name, type, signature, thrown);
                }
                method.accept(writer);
                return null;
            }

            @Override
            public void visitEnd() {
                pending.values().forEach(method -> method.accept(writer));
            }
        }, 0);
        return writer.toByteArray();
    }
}
