package reprise.judge;

import java.lang.ref.Reference;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.Hashtable;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.ConcurrentHashMap;
import reprise.leash.Leash;

/** Reads objects by their private fields, which runs none of their code. */
final class Heap {
    private static final int MOST_COMPARED = 2000;
    private static final int MOST_WALKED = 200;
    private static final Map<Class<?>, List<Field>> FIELDS = new HashMap<>();

    private Heap() {}

    static long mix(long digest, long value) {
        long mixed = (digest ^ value) * 0x9e3779b97f4a7c15L + 1;
        return mixed ^ mixed >>> 29;
    }

    static boolean isValue(Object object) {
        return object instanceof String || object instanceof Boolean || object instanceof Character
                || object instanceof Number && object.getClass().getName().startsWith("java.lang.");
    }

    /** Whether two graphs of objects are alike in every field, so that no call could tell them apart. */
    static boolean areCopies(Object first, Object second) {
        Map<Object, Object> forth = new IdentityHashMap<>();
        Map<Object, Object> back = new IdentityHashMap<>();
        List<Object> left = new ArrayList<>(List.of(first));
        List<Object> right = new ArrayList<>(List.of(second));
        for (int i = 0; i < left.size(); i++) {
            Leash.charge(2);
            Object a = left.get(i);
            Object b = right.get(i);
            if (a == b || isValue(a) && a.equals(b)) {
                continue;
            }
            if (a == null || b == null || a.getClass() != b.getClass() || isValue(a) || isOpaque(a)) {
                return false;
            }
            Object partner = forth.putIfAbsent(a, b);
            if (partner == b) {
                continue;
            }
            if (partner != null || back.put(b, a) != null || forth.size() > MOST_COMPARED) {
                return false;
            }
            if (a.getClass().isArray() && !(a instanceof Object[])) {
                if (!Objects.deepEquals(a, b)) {
                    return false;
                }
            } else if (!addParts(a, left) || !addParts(b, right) || left.size() != right.size()) {
                return false;
            }
        }
        return true;
    }

    /** Tells most unequal inputs apart. */
    static long fingerprint(Object root) {
        long digest = 0;
        for (Object object : walk(root, Integer.MAX_VALUE, true)) {
            digest = mix(digest, object == null ? 0
                    : isValue(object) ? object.hashCode()
                    : object.getClass().isArray() && !(object instanceof Object[]) ? Arrays.deepHashCode(new Object[] {object})
                    : object.getClass().getName().hashCode());
        }
        return digest;
    }

    /** Whether it is one of the JDK's hash tables, or a thin wrapper or view of one. */
    static boolean wrapsHashTable(Object object) {
        return walk(object, 4, false).stream().anyMatch(Heap::isHashTable);
    }

    static boolean holdsHashTable(Object object) {
        return walk(object, Integer.MAX_VALUE, true).stream().anyMatch(Heap::isHashTable);
    }

    static List<Field> fields(Class<?> type) {
        List<Field> fields = FIELDS.get(type);
        if (fields == null) {
            fields = new ArrayList<>();
            for (Class<?> declarer = type; declarer != null; declarer = declarer.getSuperclass()) {
                for (Field field : declarer.getDeclaredFields()) {
                    if (!Modifier.isStatic(field.getModifiers())) {
                        field.trySetAccessible();
                        fields.add(field);
                    }
                }
            }
            FIELDS.put(type, fields);
        }
        return fields;
    }

    private static boolean isHashTable(Object object) {
        return object instanceof HashMap && !(object instanceof LinkedHashMap) || object instanceof Hashtable
                || object instanceof ConcurrentHashMap || object instanceof IdentityHashMap
                || object instanceof WeakHashMap || (object instanceof Set || object instanceof Map)
                        && object.getClass().getName().startsWith("java.util.ImmutableCollections");
    }

    private static boolean isOpaque(Object object) {
        return object instanceof Class || object instanceof ClassLoader || object instanceof Thread
                || object instanceof Reference || object instanceof Module;
    }

    /** The objects nearest to the root. */
    private static List<Object> walk(Object root, int depth, boolean intoArrays) {
        Set<Object> seen = Collections.newSetFromMap(new IdentityHashMap<>());
        List<Object> found = new ArrayList<>(List.of(root));
        int next = 0;
        for (int level = 0; level < depth && next < found.size() && found.size() < MOST_WALKED; level++) {
            for (int end = found.size(); next < end && found.size() < MOST_WALKED; next++) {
                Object object = found.get(next);
                if (object != null && !isValue(object) && !isOpaque(object)
                        && (intoArrays || !(object instanceof Object[])) && seen.add(object)) {
                    addParts(object, found);
                }
            }
        }
        Leash.charge(found.size());
        return found;
    }

    /** False if a part cannot be read. */
    private static boolean addParts(Object object, List<Object> parts) {
        if (object instanceof Object[] array) {
            Collections.addAll(parts, array);
            return Array.getLength(array) <= MOST_COMPARED;
        }
        try {
            for (Field field : fields(object.getClass())) {
                parts.add(field.get(object));
            }
            return true;
        } catch (IllegalAccessException | LinkageError closed) {
            return false;
        }
    }
}
