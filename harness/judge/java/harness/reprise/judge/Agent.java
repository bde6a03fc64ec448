package reprise.judge;

import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.lang.instrument.UnmodifiableClassException;
import java.security.ProtectionDomain;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Chooses the classes that are put on the leash, and opens the JDK's fields to {@link Heap}. */
public final class Agent implements ClassFileTransformer {
    /** The judge's tools, and those parts of the JDK that are not on the boot class path. */
    private static final List<String> TOOLS =
            List.of("reprise/", "com/code_intelligence/", "org/objectweb/", "jdk/", "sun/", "com/sun/");
    /** The parts of the JDK where a small argument can ask for a long computation. */
    private static final List<String> LOOPING = List.of(
            "java/math/", "java/time/", "java/text/", "java/util/regex/Pattern$", "java/util/Vector");
    /** The classes of the JDK that make an array as long as their caller asks. */
    private static final Set<String> ALLOCATING = Set.of(
            "java/lang/AbstractStringBuilder", "java/lang/String", "java/util/ArrayDeque",
            "java/util/ArrayList", "java/util/Arrays", "java/util/BitSet", "java/util/HashMap",
            "java/util/Hashtable", "java/util/IdentityHashMap", "java/util/PriorityQueue",
            "java/util/concurrent/ConcurrentHashMap", "java/nio/HeapByteBuffer", "java/nio/HeapCharBuffer");

    private static Instrumentation instrumentation;

    private Agent() {}

    /** Called by the JVM. */
    public static void premain(String options, Instrumentation given) {
        instrumentation = given;
    }

    static void install() throws UnmodifiableClassException {
        Module base = Object.class.getModule();
        Map<String, Set<Module>> opens = new HashMap<>();
        for (String name : base.getPackages()) {
            opens.put(name, Set.of(Agent.class.getModule()));
        }
        instrumentation.redefineModule(base, Set.of(), Map.of(), opens, Set.of(), Map.of());

        List<Class<?>> loaded = new ArrayList<>();
        for (Class<?> type : instrumentation.getAllLoadedClasses()) {
            String name = type.getName().replace('.', '/');
            boolean wanted = Tether.isExit(name) || ALLOCATING.contains(name) || startsWithAny(name, LOOPING);
            if (wanted && instrumentation.isModifiableClass(type)) {
                loaded.add(type);
            }
        }
        instrumentation.addTransformer(new Agent(), true);
        instrumentation.retransformClasses(loaded.toArray(new Class<?>[0]));
    }

    @Override
    public byte[] transform(ClassLoader loader, String name, Class<?> old, ProtectionDomain domain, byte[] code) {
        boolean fuzzed = loader == ClassLoader.getSystemClassLoader() && !startsWithAny(name, TOOLS);
        boolean countsSteps = fuzzed || startsWithAny(name, LOOPING);
        if (countsSteps || ALLOCATING.contains(name) || Tether.isExit(name)) {
            return Tether.attach(code, countsSteps);
        }
        return null;
    }

    private static boolean startsWithAny(String name, List<String> prefixes) {
        for (String prefix : prefixes) {
            if (name.startsWith(prefix)) {
                return true;
            }
        }
        return false;
    }
}
