package reprise.equiv;

import java.io.File;
import java.io.IOException;
import java.lang.instrument.Instrumentation;
import java.lang.reflect.Field;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import reprise.probe.Opener;

/** Starts the instrumenter, in a class loader of its own: the library may bring another version of ASM. */
public final class Agent {
    private static Consumer<Class<?>> instrumenter;
    private static Instrumentation jvm;

    private Agent() { }

    @SuppressWarnings("unchecked")
    public static void premain(String classPath, Instrumentation instrumentation)
            throws IOException, ReflectiveOperationException {
        jvm = instrumentation;
        String[] entries = System.getenv("REPRISE_INSTRUMENTER").split(File.pathSeparator);
        URL[] urls = new URL[entries.length];
        for (int i = 0; i < urls.length; i++) {
            urls[i] = new File(entries[i]).toURI().toURL();
        }
        instrumenter = (Consumer<Class<?>>) new URLClassLoader(urls, ClassLoader.getPlatformClassLoader())
                .loadClass("reprise.instrument.Instrumenter").getConstructor(Instrumentation.class)
                .newInstance(instrumentation);
    }

    /** Makes a field readable, even a private one of the JDK, and says whether it now is. */
    static boolean open(Field field) {
        Class<?> owner = field.getDeclaringClass();
        jvm.redefineModule(owner.getModule(), Set.of(), Map.of(),
                Map.of(owner.getPackageName(), Set.of(Opener.class.getModule())), Set.of(), Map.of());
        return Opener.open(field);
    }

    /** Makes sure that a class has probes, in a JVM that has any. */
    static void study(Class<?> type) {
        if (instrumenter != null) {
            instrumenter.accept(type);
        }
    }
}
