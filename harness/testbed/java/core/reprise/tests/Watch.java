package reprise.tests;

import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.lang.ref.Reference;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.nio.charset.StandardCharsets;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * What a watched test calls before each statement: it tells which objects the last one changed. See
 * {@code replay/watch.rs}. No code of the project is called, since that could change the run.
 */
public final class Watch {
    /** A statement in a loop is watched this often. */
    private static final int MOST_ROUNDS = 20;
    private static final int MOST_PARTS = 200_000;
    /** The JDK's collections fill these fields when they are only read. */
    private static final Set<String> CACHES = Set.of("keySet", "values", "entrySet", "navigableKeySet", "toStringCache");
    private static final Set<String> NUMBERS = Set.of("java.lang", "java.math");

    private static final Set<String> TOLD = new HashSet<>();
    private static final Map<Integer, Integer> ROUNDS = new HashMap<>();
    private static final List<Watched> WATCHED = new ArrayList<>();
    private static final ClassValue<List<Field>> FIELDS = new ClassValue<>() {
        @Override
        protected List<Field> computeValue(Class<?> type) {
            List<Field> fields = new ArrayList<>();
            for (Class<?> owner = type; owner != null; owner = owner.getSuperclass()) {
                for (Field field : owner.getDeclaredFields()) {
                    boolean isCache = owner.getClassLoader() == null && CACHES.contains(field.getName());
                    if (!Modifier.isStatic(field.getModifiers()) && !isCache) {
                        fields.add(field);
                    }
                }
            }
            return fields;
        }
    };

    private record State(long hash, boolean isWhole) {}

    private record Watched(String place, Object object, State before) {}

    private Watch() {}

    /**
     * The statement with this number is about to run. Each variable is given as its number and its value,
     * or as its number less than zero and the name of what may be a field of {@code test}.
     */
    public static synchronized void at(int statement, Object test, Object[] variables) {
        for (Watched last : WATCHED) {
            boolean isSame = state(last.object).hash == last.before.hash;
            tell((isSame ? last.before.isWhole ? "same " : "opaque " : "changed ") + last.place);
        }
        WATCHED.clear();
        if (ROUNDS.merge(statement, 1, Integer::sum) > MOST_ROUNDS) {
            return;
        }
        for (int i = 0; i < variables.length; i += 2) {
            int number = (Integer) variables[i];
            Object object = number < 0 ? field(test, (String) variables[i + 1]) : variables[i + 1];
            String place = statement + " " + (number < 0 ? ~number : number);
            if (isValue(object)) {
                tell("value " + place);
            } else {
                WATCHED.add(new Watched(place, object, state(object)));
            }
        }
    }

    /** Ends a run, which has or has not loaded a class of the project other than the test's. */
    static synchronized void end(boolean calls) {
        if (calls && !ROUNDS.isEmpty()) {
            tell("calls");
        }
        TOLD.clear();
        ROUNDS.clear();
        WATCHED.clear();
    }

    private static Object field(Object test, String name) {
        for (Class<?> owner = test.getClass(); owner != null; owner = owner.getSuperclass()) {
            for (Field field : owner.getDeclaredFields()) {
                if (field.getName().equals(name) && field.trySetAccessible()) {
                    return read(field, test);
                }
            }
        }
        return null;
    }

    private static Object read(Field field, Object object) {
        try {
            return field.get(object);
        } catch (IllegalAccessException madeAccessible) {
            throw new IllegalStateException(madeAccessible);
        }
    }

    private static boolean isValue(Object object) {
        return object == null || object instanceof String || object instanceof Class || object instanceof Enum
                || object instanceof Boolean || object instanceof Character
                || object instanceof Number && NUMBERS.contains(object.getClass().getPackageName());
    }

    /** A hash of all that an object holds, and whether all of it could be seen. */
    private static State state(Object root) {
        Map<Object, Integer> seen = new IdentityHashMap<>();
        Deque<Object> pending = new ArrayDeque<>(List.of(root));
        long hash = 0;
        boolean isWhole = true;
        for (int count = 0; !pending.isEmpty() && count < MOST_PARTS;) {
            Object object = pending.pop();
            List<Object> parts = new ArrayList<>();
            if (object.getClass().isArray()) {
                for (int i = 0; i < Math.min(Array.getLength(object), MOST_PARTS); i++) {
                    parts.add(Array.get(object, i));
                }
            } else if (!(object instanceof ClassLoader || object instanceof Thread || object instanceof Reference)) {
                try {
                    for (Field field : FIELDS.get(object.getClass())) {
                        if (field.trySetAccessible()) {
                            parts.add(read(field, object));
                        } else {
                            isWhole = false;
                        }
                    }
                } catch (LinkageError fieldOfAMissingClass) {
                    isWhole = false;
                }
            }
            for (Object part : parts) {
                if (!isValue(part) && seen.putIfAbsent(part, seen.size()) == null) {
                    pending.push(part);
                }
                hash = hash * 1_000_003 + (part == null ? -1 : isValue(part) ? part.hashCode() : seen.get(part));
            }
            count += parts.size() + 1;
        }
        return new State(hash, isWhole && pending.isEmpty());
    }

    private static void tell(String fact) {
        if (TOLD.add(fact)) {
            try (OutputStream out = new FileOutputStream(System.getenv("REPRISE_WATCH"), true)) {
                out.write((fact + "\n").getBytes(StandardCharsets.UTF_8));
            } catch (IOException unwritable) {
                throw new UncheckedIOException(unwritable);
            }
        }
    }
}
