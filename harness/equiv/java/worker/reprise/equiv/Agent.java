package reprise.equiv;

import java.io.File;
import java.io.IOException;
import java.lang.instrument.Instrumentation;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.function.Consumer;

/** Starts the instrumenter, in a class loader of its own: the library may bring another version of ASM. */
public final class Agent {
    private static Consumer<Class<?>> instrumenter;

    private Agent() { }

    @SuppressWarnings("unchecked")
    public static void premain(String classPath, Instrumentation instrumentation)
            throws IOException, ReflectiveOperationException {
        String[] entries = System.getenv("REPRISE_INSTRUMENTER").split(File.pathSeparator);
        URL[] urls = new URL[entries.length];
        for (int i = 0; i < urls.length; i++) {
            urls[i] = new File(entries[i]).toURI().toURL();
        }
        instrumenter = (Consumer<Class<?>>) new URLClassLoader(urls, ClassLoader.getPlatformClassLoader())
                .loadClass("reprise.instrument.Instrumenter").getConstructor(Instrumentation.class)
                .newInstance(instrumentation);
    }

    /** Makes sure that a class has probes, in a JVM that has any. */
    static void study(Class<?> type) {
        if (instrumenter != null) {
            instrumenter.accept(type);
        }
    }
}
