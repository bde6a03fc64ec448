package reprise.judge;

import java.lang.reflect.Executable;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** What of a class may be used: what is public, and has nothing to do with the world outside. */
final class Surface {
    /** A member with more is there for a builder or another language's compiler, and checks nothing. */
    private static final int MOST_PARAMETERS = 8;
    private static final Set<String> PURE_PACKAGES = Set.of("java.math", "java.nio", "java.nio.charset",
            "java.text", "java.time", "java.time.chrono", "java.time.format", "java.time.temporal", "java.util",
            "java.util.concurrent", "java.util.concurrent.atomic", "java.util.function", "java.util.regex",
            "java.util.stream", "java.lang", "java.io", "java.awt.geom");
    private static final List<String> IMPURE_NAMES = List.of("File", "Loader", "Thread", "Process", "Runtime",
            "Module", "Console", "Executor", "ForkJoin", "Future", "Timer", "Bundle", "Piped", "Print",
            "Formatter", "ObjectInput", "ObjectOutput", "System", "Security");

    private Surface() {}

    static boolean isJdk(Class<?> type) {
        return type.getModule().isNamed();
    }

    static boolean isHarmless(Class<?> type) {
        if (type.isArray()) {
            return isHarmless(type.getComponentType());
        }
        if (!isJdk(type)) {
            return type.getSuperclass() == null || isHarmless(type.getSuperclass());
        }
        String name = type.getSimpleName();
        return type == java.net.URI.class || type.getPackageName().startsWith("java.time")
                || PURE_PACKAGES.contains(type.getPackageName()) && IMPURE_NAMES.stream().noneMatch(name::contains);
    }

    static boolean isUsable(Executable executable) {
        for (Class<?> parameter : executable.getParameterTypes()) {
            if (!isHarmless(parameter)) {
                return false;
            }
        }
        boolean isInternal = executable.isSynthetic() || executable.getParameterCount() > MOST_PARAMETERS
                || executable instanceof Method && executable.getName().contains("$");
        return Modifier.isPublic(executable.getModifiers()) && !isInternal
                && !(executable instanceof Method method && !isHarmless(method.getReturnType()));
    }

    /** The instance methods that a user can call, overriding ones before those that they override. */
    static List<Method> methods(Class<?> type) {
        Set<Class<?>> visible = new LinkedHashSet<>();
        collect(type, false, visible);
        List<Method> methods = new ArrayList<>();
        for (Class<?> declarer : visible) {
            for (Method method : declared(declarer)) {
                if (!Modifier.isStatic(method.getModifiers())) {
                    methods.add(method);
                }
            }
        }
        return methods;
    }

    /** In a fixed order, which reflection does not give. None if a class that they need is missing. */
    static List<Method> declared(Class<?> type) {
        try {
            return usable(type.getDeclaredMethods());
        } catch (LinkageError missing) {
            return List.of();
        }
    }

    static <E extends Executable> List<E> usable(E[] all) {
        List<E> usable = new ArrayList<>();
        for (E executable : all) {
            if (isUsable(executable)) {
                usable.add(executable);
            }
        }
        usable.sort(Comparator.<E, String>comparing(Executable::getName).thenComparing(Surface::parameterNames));
        return usable;
    }

    private static String parameterNames(Executable executable) {
        return java.util.Arrays.toString(executable.getParameterTypes());
    }

    private static void collect(Class<?> type, boolean inherited, Set<Class<?>> visible) {
        if (type == null || type == Object.class) {
            return;
        }
        boolean isVisible = inherited || Modifier.isPublic(type.getModifiers());
        if (isVisible) {
            visible.add(type);
        }
        collect(type.getSuperclass(), isVisible, visible);
        for (Class<?> parent : type.getInterfaces()) {
            collect(parent, isVisible, visible);
        }
    }
}
