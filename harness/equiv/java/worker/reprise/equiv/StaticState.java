package reprise.equiv;

import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import reprise.observe.Snapshot;

/** Watches the static fields of the class under study and of its superclasses. */
final class StaticState {
    final Class<?> owner;
    private final List<Field> fields = new ArrayList<>();

    StaticState(Class<?> owner) {
        this.owner = owner;
        for (Class<?> type = owner; type != null; type = type.getSuperclass()) {
            for (Field field : type.getDeclaredFields()) {
                boolean constant = Modifier.isFinal(field.getModifiers())
                        && (field.getType().isPrimitive() || field.getType() == String.class);
                if (Modifier.isStatic(field.getModifiers()) && !constant && !field.isSynthetic()
                        && field.trySetAccessible()) {
                    fields.add(field);
                }
            }
        }
    }

    long hash() {
        long hash = 0;
        for (Field field : fields) {
            try {
                hash = Snapshot.mix(hash, shallow(field.get(null)));
            } catch (IllegalAccessException | LinkageError | RuntimeException e) {
                // A field that cannot be read shows no change.
            }
        }
        return hash;
    }

    private static long shallow(Object value) {
        if (value instanceof Number number) {
            return Double.doubleToLongBits(number.doubleValue());
        } else if (value instanceof Collection<?> collection) {
            return collection.size();
        } else if (value instanceof Map<?, ?> map) {
            return map.size();
        } else if (value instanceof StringBuilder text) {
            return text.length();
        }
        return value instanceof String || value instanceof Boolean || value instanceof Enum
                ? value.toString().hashCode() : value == null ? 0 : 1;
    }
}
