package reprise.splice;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiPredicate;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.commons.MethodRemapper;
import org.objectweb.asm.commons.Remapper;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;

/**
 * The changed methods of one class, with their lambdas. javac numbers what it makes up through the
 * whole file, so lambdas get new names, and a use of anything else of that kind is refused.
 */
final class Graft extends Remapper {
    private final ClassNode type;
    private final Map<String, ClassNode> classes;
    private final BiPredicate<String, String> wholeHasField;
    private final Map<MethodNode, String> names = new HashMap<>();
    private final List<MethodNode> taken = new ArrayList<>();
    private String lambdaPrefix;
    private int lambdas;

    Graft(ClassNode type, Map<String, ClassNode> classes, BiPredicate<String, String> wholeHasField) {
        super(Opcodes.ASM9);
        this.type = type;
        this.classes = classes;
        this.wholeHasField = wholeHasField;
    }

    /** Throws {@link IllegalArgumentException} if they would mean something else in the whole file's classes. */
    List<MethodNode> methods() {
        List<MethodNode> copies = new ArrayList<>();
        for (MethodNode method : type.methods) {
            if (!isSynthetic(method.access) && hasProbe(method)) {
                map(type.name);
                // Reading a lambda back goes by its name.
                require(type.methods.stream().noneMatch(other -> other.name.equals("$deserializeLambda$")));
                lambdaPrefix = "lambda$" + method.name + "$" + method.desc.replaceAll("[^\\p{L}\\d$]", "_")
                        + Integer.toHexString(method.desc.hashCode()) + "$";
                lambdas = 0;
                taken.add(method);
                while (copies.size() < taken.size()) {
                    copies.add(copy(taken.get(copies.size())));
                }
            }
        }
        return copies;
    }

    private MethodNode copy(MethodNode method) {
        MethodNode copy = new MethodNode(method.access, names.getOrDefault(method, method.name),
                mapMethodDesc(method.desc), method.signature, method.exceptions.toArray(String[]::new));
        method.accept(new MethodRemapper(copy, this));
        return copy;
    }

    @Override
    public String map(String name) {
        for (ClassNode inner = classes.get(name); inner != null; inner = classes.get(outer(inner))) {
            require(inner.outerClass == null && !isSynthetic(inner.access));
        }
        return name;
    }

    @Override
    public String mapFieldName(String owner, String name, String descriptor) {
        map(owner);
        // Such as the switch for assertions, which is there only while something uses it.
        require(!classes.containsKey(owner)
                || classes.get(owner).fields.stream().noneMatch(field -> field.name.equals(name) && isSynthetic(field.access))
                || wholeHasField.test(owner, name));
        return name;
    }

    @Override
    public String mapMethodName(String owner, String name, String descriptor) {
        for (MethodNode method : classes.containsKey(owner) ? classes.get(owner).methods : List.<MethodNode>of()) {
            if (isSynthetic(method.access) && method.name.equals(name) && method.desc.equals(descriptor)) {
                require(owner.equals(type.name) && name.startsWith("lambda$"));
                if (names.putIfAbsent(method, lambdaPrefix + lambdas++) == null) {
                    taken.add(method);
                }
                return names.get(method);
            }
        }
        return name;
    }

    private static String outer(ClassNode type) {
        var own = type.innerClasses.stream().filter(inner -> inner.name.equals(type.name));
        return own.findFirst().map(inner -> inner.outerName).orElse(null);
    }

    private static boolean hasProbe(MethodNode method) {
        for (AbstractInsnNode instruction : method.instructions) {
            if (instruction instanceof MethodInsnNode call && call.owner.equals("reprise/tests/Probe")) {
                return true;
            }
        }
        return false;
    }

    private static boolean isSynthetic(int access) {
        return (access & Opcodes.ACC_SYNTHETIC) != 0;
    }

    private static void require(boolean isFit) {
        if (!isFit) {
            throw new IllegalArgumentException("the method depends on the rest of its file");
        }
    }
}
