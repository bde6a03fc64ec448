package reprise.tests;

import com.sun.source.util.JavacTask;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import javax.tools.DiagnosticListener;
import javax.tools.JavaFileManager;
import javax.tools.JavaFileObject;

/**
 * Runs javac with the JDK's symbols still loaded from the last time, as JShell does, which halves
 * the cost of a compilation. The classes for this are internal to javac, hence the reflection.
 */
final class ReusedContext {
    private static final String JAVAC = "com.sun.tools.javac.";

    /** A context grows with each use, and slows down. */
    private static final int LIFETIME = 250;

    private Object pool;
    private int uses;

    void compile(JavaFileManager files, DiagnosticListener<JavaFileObject> listener, List<String> options,
            List<JavaFileObject> sources) {
        try {
            if (uses++ % LIFETIME == 0) {
                pool = Class.forName(JAVAC + "api.JavacTaskPool").getConstructor(int.class).newInstance(1);
            }
            InvocationHandler compile = (proxy, method, arguments) -> {
                Object context = call(arguments[0], "getContext");
                ((JavacTask) arguments[0]).generate();
                forgetClassPath(context);
                return null;
            };
            Class<?>[] types = {Class.forName(JAVAC + "api.JavacTaskPool$Worker")};
            Object worker = Proxy.newProxyInstance(getClass().getClassLoader(), types, compile);
            call(pool, "getTask", null, files, listener, options, null, sources, worker);
        } catch (ReflectiveOperationException unsupported) {
            throw new IllegalStateException(unsupported);
        }
    }

    /** Classes on the class path refer to the one just compiled, whose symbol is about to go. */
    private static void forgetClassPath(Object context) throws ReflectiveOperationException {
        Object symbols = instance("code.Symtab", context);
        Object module = field(symbols, "unnamedModule");
        var classes = symbols.getClass().getDeclaredField("classes");
        classes.setAccessible(true);
        for (Object byModule : ((Map<?, ?>) classes.get(symbols)).values()) {
            ((Map<?, ?>) byModule).remove(module);
        }
        var packages = symbols.getClass().getDeclaredField("packages");
        packages.setAccessible(true);
        Object completer = call(instance("code.ClassFinder", context), "getCompleter");
        List<Object> homes = new ArrayList<>(List.of(field(module, "unnamedPackage")));
        ((Map<?, ?>) packages.get(symbols)).values().forEach(byModule -> homes.add(((Map<?, ?>) byModule).get(module)));
        for (Object symbol : homes) {
            if (symbol != null && field(symbol, "modle") == module && field(symbol, "members_field") != null) {
                symbol.getClass().getField("members_field").set(symbol, null);
                symbol.getClass().getField("completer").set(symbol, completer);
            }
        }
    }

    private static Object instance(String type, Object context) throws ReflectiveOperationException {
        return Class.forName(JAVAC + type).getMethod("instance", Class.forName(JAVAC + "util.Context"))
                .invoke(null, context);
    }

    private static Object field(Object owner, String name) throws ReflectiveOperationException {
        return owner.getClass().getField(name).get(owner);
    }

    private static Object call(Object target, String name, Object... arguments) throws ReflectiveOperationException {
        Method method = Arrays.stream(target.getClass().getMethods())
                .filter(candidate -> candidate.getName().equals(name)).findFirst().orElseThrow();
        return method.invoke(target, arguments);
    }
}
