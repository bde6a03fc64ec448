package reprise.judge;

import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.IllegalClassFormatException;
import java.lang.instrument.Instrumentation;
import java.lang.instrument.UnmodifiableClassException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.security.ProtectionDomain;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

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

    /** Where Jazzer looks for an agent before it attaches one of its own. */
    private static final String JAZZER_AGENT = "com.code_intelligence.jazzer.third_party.net.bytebuddy.agent.Installer";
    private static final Set<String> TETHERED = ConcurrentHashMap.newKeySet();

    private static Instrumentation instrumentation;
    private static volatile ClassFileTransformer jazzer;

    private Agent() {}

    /** Called by the JVM. */
    public static void premain(String options, Instrumentation given) throws ReflectiveOperationException {
        instrumentation = given;
        Object forJazzer = Proxy.newProxyInstance(
                Agent.class.getClassLoader(), new Class<?>[] {Instrumentation.class}, Agent::serveJazzer);
        Class.forName(JAZZER_AGENT).getMethod("premain", String.class, Instrumentation.class)
                .invoke(null, options, forJazzer);
    }

    /** Takes Jazzer's transformer into this one, so that the leash is always put on last. */
    private static Object serveJazzer(Object proxy, Method method, Object[] arguments) throws Throwable {
        if (method.getName().equals("addTransformer")) {
            jazzer = (ClassFileTransformer) arguments[0];
            return null;
        }
        return method.invoke(instrumentation, arguments);
    }

    static void install() throws ClassNotFoundException, UnmodifiableClassException {
        Module base = Object.class.getModule();
        Map<String, Set<Module>> opens = new HashMap<>();
        for (String name : base.getPackages()) {
            opens.put(name, Set.of(Agent.class.getModule()));
        }
        instrumentation.redefineModule(base, Set.of(), Map.of(), opens, Set.of(), Map.of());

        for (String exit : Tether.exits()) {
            Class.forName(exit.replace('/', '.'), false, null);
        }
        instrumentation.addTransformer(new Agent(), true);
        catchUp();
    }

    /** Reaches the classes that were loaded before the agent, or during a transformation. */
    static void catchUp() throws UnmodifiableClassException {
        List<Class<?>> missed = new ArrayList<>();
        for (Class<?> type : instrumentation.getAllLoadedClasses()) {
            String name = type.getName().replace('.', '/');
            if (isWanted(name) && !TETHERED.contains(name) && instrumentation.isModifiableClass(type)) {
                missed.add(type);
            }
        }
        instrumentation.retransformClasses(missed.toArray(new Class<?>[0]));
    }

    @Override
    public byte[] transform(Module module, ClassLoader loader, String name, Class<?> old, ProtectionDomain domain,
            byte[] code) throws IllegalClassFormatException {
        if (name == null || startsWithAny(name, TOOLS) && !Tether.isExit(name)) {
            return null;
        }
        byte[] covered = null;
        if (jazzer != null) {
            // A loaded class of the JDK has lost its stack maps. Jazzer would scan the whole JDK for them.
            byte[] whole = loader == null && old != null ? Library.bytes(name) : code;
            covered = whole == null ? null : jazzer.transform(module, loader, name, null, domain, whole);
        }
        boolean isFuzzed = loader == ClassLoader.getSystemClassLoader();
        if (!isFuzzed && !isWanted(name)) {
            return covered;
        }
        TETHERED.add(name);
        return Tether.attach(covered == null ? code : covered, isFuzzed || startsWithAny(name, LOOPING));
    }

    private static boolean isWanted(String name) {
        return Tether.isExit(name) || ALLOCATING.contains(name) || startsWithAny(name, LOOPING);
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
