package reprise.judge;

import java.util.List;
import java.util.StringJoiner;

/** Writes down how an input was built, much as Java would. It is silent while the fuzzer searches. */
final class Script {
    static final Script SILENT = new Script(null);

    private final StringBuilder lines;
    private int variables;

    Script() {
        this(new StringBuilder());
    }

    private Script(StringBuilder lines) {
        this.lines = lines;
    }

    Value literal(Object object, Shape shape) {
        return new Value(object, shape, lines == null ? null : literal(object));
    }

    String call(Value receiver, String name, List<Value> arguments) {
        if (lines == null) {
            return null;
        }
        StringJoiner call = new StringJoiner(", ", (receiver == null ? "" : receiver.code + ".") + name + "(", ")");
        arguments.forEach(argument -> call.add(argument.code));
        return call.toString();
    }

    Value declare(Object object, Shape shape, String expression) {
        if (lines == null) {
            return new Value(object, shape, null);
        }
        String name = "v" + variables++;
        assign(name, expression);
        return new Value(object, shape, name);
    }

    void assign(String name, String expression) {
        if (lines != null) {
            lines.append("var ").append(name).append(" = ").append(expression).append(";\n");
        }
    }

    void statement(String expression, Throwable thrown) {
        if (lines != null) {
            lines.append(expression).append(";\n");
            if (thrown != null) {
                lines.insert(lines.length() - 1, " // throws " + thrown.getClass().getSimpleName());
            }
        }
    }

    void comment(String text) {
        if (lines != null) {
            lines.append("// ").append(text).append('\n');
        }
    }

    @Override
    public String toString() {
        return String.valueOf(lines);
    }

    static String literal(Object object) {
        if (object instanceof String text) {
            return '"' + escape(text) + '"';
        }
        if (object instanceof Character character) {
            return "'" + escape(character.toString()) + "'";
        }
        if (object == null || object instanceof Integer || object instanceof Boolean || object instanceof Double) {
            return String.valueOf(object);
        }
        return object instanceof Long ? object + "L" : "(" + object.getClass().getSimpleName() + ") " + object;
    }

    private static String escape(String text) {
        StringBuilder escaped = new StringBuilder();
        for (char c : text.toCharArray()) {
            int known = "\"\\\n\r\t".indexOf(c);
            if (known >= 0) {
                escaped.append('\\').append("\"\\nrt".charAt(known));
            } else if (c < ' ' || c > '~') {
                escaped.append("\\u").append(Integer.toHexString(0x10000 | c), 1, 5);
            } else {
                escaped.append(c);
            }
        }
        return escaped.toString();
    }
}
