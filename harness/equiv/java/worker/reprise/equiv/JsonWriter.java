package reprise.equiv;

import java.lang.reflect.Array;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Collection;

/** Writes a message as JSON. See {@link Schema} for the forms. */
final class JsonWriter {
    private byte[] bytes = new byte[256];
    private int length;
    private final byte[] digits = new byte[19];

    private JsonWriter() { }

    static byte[] write(Object message) throws ReflectiveOperationException {
        JsonWriter writer = new JsonWriter();
        writer.value(message);
        return Arrays.copyOf(writer.bytes, writer.length);
    }

    private void value(Object value) throws ReflectiveOperationException {
        if (value instanceof Integer || value instanceof Long || value instanceof Byte) {
            number(((Number) value).longValue());
        } else if (value instanceof Record) {
            record(value, Schema.of(value.getClass()));
        } else if (value == null || value instanceof Boolean) {
            put(String.valueOf(value).getBytes(StandardCharsets.UTF_8));
        } else if (value instanceof String || value instanceof Enum) {
            text(value.toString());
        } else {
            Object items = value instanceof Collection<?> collection ? collection.toArray() : value;
            put('[');
            for (int i = 0, count = Array.getLength(items); i < count; i++) {
                separate(i);
                value(items instanceof Object[] objects ? objects[i] : Array.get(items, i));
            }
            put(']');
        }
    }

    private void record(Object value, Schema schema) throws ReflectiveOperationException {
        if (schema.tag != null) {
            put('{');
            put(schema.tag);
        }
        put('{');
        for (int i = 0; i < schema.keys.length; i++) {
            separate(i);
            put(schema.keys[i]);
            value(schema.accessors[i].invoke(value));
        }
        put('}');
        if (schema.tag != null) {
            put('}');
        }
    }

    /** The JDK's own conversion has probes, and is slower. */
    private void number(long value) {
        if (value < 0) {
            put('-');
        }
        int count = 0;
        for (long rest = value; count == 0 || rest != 0; rest /= 10) {
            digits[count++] = (byte) ('0' + Math.abs(rest % 10));
        }
        while (count > 0) {
            put(digits[--count]);
        }
    }

    private void text(String text) {
        put('"');
        for (byte unit : text.getBytes(StandardCharsets.UTF_8)) {
            if (unit >= 0 && unit < ' ' || unit == '"' || unit == '\\') {
                put(new byte[] {'\\', 'u', '0', '0', (byte) ('0' + unit / 16), (byte) Character.forDigit(unit % 16, 16)});
            } else {
                put(unit);
            }
        }
        put('"');
    }

    private void separate(int index) {
        if (index > 0) {
            put(',');
        }
    }

    private void put(byte[] token) {
        for (byte unit : token) {
            put(unit);
        }
    }

    private void put(int unit) {
        if (length == bytes.length) {
            bytes = Arrays.copyOf(bytes, 2 * length);
        }
        bytes[length++] = (byte) unit;
    }
}
