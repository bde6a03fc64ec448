package reprise.equiv;

import java.lang.reflect.Array;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Reads a message from the compact JSON that Reprise writes. See {@link Schema} for the forms. */
final class JsonReader {
    private final byte[] bytes;
    private int at;
    private int[] integers = new int[64];

    private JsonReader(byte[] bytes) {
        this.bytes = bytes;
    }

    static <T> T read(byte[] bytes, Class<T> type) throws ReflectiveOperationException {
        return type.cast(new JsonReader(bytes).value(type));
    }

    private Object value(Class<?> type) throws ReflectiveOperationException {
        if (type == int.class) {
            return Math.toIntExact(number());
        } else if (type == int[].class) {
            return integers();
        } else if (type == long.class) {
            return number();
        } else if (type == boolean.class) {
            boolean isTrue = bytes[at] == 't';
            expect(isTrue ? "true" : "false");
            return isTrue;
        } else if (type == String.class) {
            return text();
        }
        return type.isArray() ? array(type.getComponentType()) : type.isEnum() ? constant(type)
                : type.isInterface() ? variant(type) : record(Schema.of(type));
    }

    private Object record(Schema schema) throws ReflectiveOperationException {
        Object[] values = new Object[schema.keys.length];
        expect("{");
        for (int left = values.length; left > 0; left--) {
            int field = 0;
            while (field < values.length && (values[field] != null || !skip(schema.keys[field]))) {
                field++;
            }
            if (field == values.length) {
                throw unexpected("a further field of " + schema.name);
            }
            values[field] = value(schema.types[field]);
            expect(left > 1 ? "," : "");
        }
        expect("}");
        return schema.constructor.newInstance(values);
    }

    private Object variant(Class<?> type) throws ReflectiveOperationException {
        expect("{");
        for (Schema variant : Schema.of(type).variants) {
            if (skip(variant.tag)) {
                Object value = record(variant);
                expect("}");
                return value;
            }
        }
        throw unexpected("a kind of " + type.getSimpleName());
    }

    private Object constant(Class<?> type) {
        String name = text();
        for (Object constant : type.getEnumConstants()) {
            if (constant.toString().equals(name)) {
                return constant;
            }
        }
        throw unexpected("a constant of " + type.getSimpleName() + ", and not " + name + ",");
    }

    private Object array(Class<?> component) throws ReflectiveOperationException {
        List<Object> items = new ArrayList<>();
        for (expect("["); hasItem(); ) {
            items.add(value(component));
        }
        return items.toArray((Object[]) Array.newInstance(component, items.size()));
    }

    private int[] integers() {
        int count = 0;
        for (expect("["); hasItem(); ) {
            integers = count < integers.length ? integers : Arrays.copyOf(integers, 2 * count);
            integers[count++] = (int) number();
        }
        int[] read = new int[count];
        System.arraycopy(integers, 0, read, 0, count);
        return read;
    }

    private boolean hasItem() {
        byte next = bytes[at];
        at += next == ',' || next == ']' ? 1 : 0;
        return next != ']';
    }

    private long number() {
        int sign = bytes[at] == '-' ? -1 : 1;
        at += sign < 0 ? 1 : 0;
        int first = at;
        long value = 0;
        for (; bytes[at] >= '0' && bytes[at] <= '9'; at++) {
            value = 10 * value + sign * (bytes[at] - '0');
        }
        if (at == first) {
            throw unexpected("a number");
        }
        return value;
    }

    private String text() {
        expect("\"");
        StringBuilder text = new StringBuilder();
        while (true) {
            int first = at;
            while (bytes[at] != '"' && bytes[at] != '\\') {
                at++;
            }
            text.append(new String(bytes, first, at - first, StandardCharsets.UTF_8));
            if (bytes[at++] == '"') {
                return text.toString();
            } else if (bytes[at++] == 'u') {
                text.append((char) Integer.parseInt(new String(bytes, at, 4, StandardCharsets.UTF_8), 16));
                at += 4;
            } else {
                text.append("\"\\/\b\f\n\r\t".charAt("\"\\/bfnrt".indexOf(bytes[at - 1])));
            }
        }
    }

    private boolean skip(byte[] token) {
        for (int i = 0; i < token.length; i++) {
            if (at + i == bytes.length || bytes[at + i] != token[i]) {
                return false;
            }
        }
        at += token.length;
        return true;
    }

    private void expect(String token) {
        for (int i = 0; i < token.length(); i++, at++) {
            if (bytes[at] != token.charAt(i)) {
                throw unexpected(token);
            }
        }
    }

    private IllegalArgumentException unexpected(String expected) {
        String rest = new String(bytes, at, Math.min(40, bytes.length - at), StandardCharsets.UTF_8);
        return new IllegalArgumentException("a request needs " + expected + " before `" + rest + "`");
    }
}
