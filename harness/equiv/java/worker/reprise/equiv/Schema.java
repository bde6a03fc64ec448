package reprise.equiv;

import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.nio.charset.StandardCharsets;

/**
 * The JSON form of a type of message, as Rust's serde has it. A record is an object with its fields
 * in snake case, and one of a sealed interface stands inside an object under its own name.
 * A JSON library could clash with the library under study, which may be that very one.
 */
final class Schema {
    private static final ClassValue<Schema> ALL = new ClassValue<>() {
        @Override
        protected Schema computeValue(Class<?> type) {
            return new Schema(type);
        }
    };

    final String name;

    /** Its name as a key; null unless it is a variant. */
    final byte[] tag;

    /** Of a sealed interface. */
    final Schema[] variants;

    /** Of a record. Each key has its quotes and its colon. */
    final byte[][] keys;
    final Class<?>[] types;
    final Method[] accessors;
    final Constructor<?> constructor;

    static Schema of(Class<?> type) {
        return ALL.get(type);
    }

    private Schema(Class<?> type) {
        name = type.getSimpleName();
        tag = type.getInterfaces().length > 0 ? key(name) : null;
        Class<?>[] permitted = type.isInterface() ? type.getPermittedSubclasses() : new Class<?>[0];
        variants = new Schema[permitted.length];
        for (int i = 0; i < variants.length; i++) {
            variants[i] = of(permitted[i]);
        }
        RecordComponent[] fields = type.isInterface() ? new RecordComponent[0] : type.getRecordComponents();
        keys = new byte[fields.length][];
        types = new Class<?>[fields.length];
        accessors = new Method[fields.length];
        for (int i = 0; i < fields.length; i++) {
            keys[i] = key(snakeCase(fields[i].getName()));
            types[i] = fields[i].getType();
            accessors[i] = fields[i].getAccessor();
            accessors[i].setAccessible(true);
        }
        constructor = type.isInterface() ? null : type.getDeclaredConstructors()[0];
        if (constructor != null) {
            constructor.setAccessible(true);
        }
    }

    private static byte[] key(String name) {
        return ('"' + name + "\":").getBytes(StandardCharsets.UTF_8);
    }

    private static String snakeCase(String name) {
        StringBuilder words = new StringBuilder();
        for (char letter : name.toCharArray()) {
            words.append(Character.isUpperCase(letter) ? "_" : "").append(Character.toLowerCase(letter));
        }
        return words.toString();
    }
}
