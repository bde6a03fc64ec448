package reprise.judge;

import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.BaseStream;

/** The members through which the objects of one class are seen. */
final class Observers {
    private static final Map<Class<?>, Observers> KNOWN = new HashMap<>();

    final boolean definesEquals;
    final boolean definesText;
    final List<Field> fields = new ArrayList<>();
    /** Without parameters, by name. */
    final Map<String, Member> getters = new TreeMap<>();
    /** With one String or int, by signature. */
    final Map<String, Member> lookups = new TreeMap<>();

    private Observers(Class<?> type) {
        definesEquals = overrides(type, "equals", Object.class);
        definesText = overrides(type, "toString");
        for (Method method : Surface.methods(type)) {
            String name = method.getName();
            Class<?>[] parameters = method.getParameterTypes();
            if (method.getReturnType() == void.class || name.equals("iterator")) {
                continue;
            }
            if (parameters.length == 0 && (givesContainer(method) || !definesEquals && isGetter(name))) {
                getters.putIfAbsent(name + "()", new Member(method, Map.of()));
            } else if (parameters.length == 1 && !definesEquals && name.startsWith("get")
                    && (parameters[0] == String.class || parameters[0] == int.class)) {
                lookups.putIfAbsent(name + parameters[0], new Member(method, Map.of()));
            }
        }
        List<Field> all = Heap.fields(type);
        all.stream().filter(field -> Modifier.isPublic(field.getModifiers())).forEach(fields::add);
        if (fields.isEmpty() && getters.isEmpty() && lookups.isEmpty() && !definesEquals
                && !Iterable.class.isAssignableFrom(type)) {
            fields.addAll(all);
        }
    }

    static Observers of(Class<?> type) {
        return KNOWN.computeIfAbsent(type, Observers::new);
    }

    private static boolean isGetter(String name) {
        return name.matches("(get|is|has)([A-Z].*)?|size|length|count|[a-z]+Value");
    }

    private static boolean givesContainer(Method method) {
        Class<?> type = method.getReturnType();
        boolean isContainer = Iterable.class.isAssignableFrom(type) || Map.class.isAssignableFrom(type)
                || Iterator.class.isAssignableFrom(type) || BaseStream.class.isAssignableFrom(type);
        // One that returns its own kind is a copy, or a change in the fluent style.
        return type.isArray() || isContainer && Surface.isJdk(type) && type != method.getDeclaringClass();
    }

    private static boolean overrides(Class<?> type, String name, Class<?>... parameters) {
        try {
            return type.getMethod(name, parameters).getDeclaringClass() != Object.class;
        } catch (NoSuchMethodException e) {
            throw new AssertionError(e);
        }
    }
}
