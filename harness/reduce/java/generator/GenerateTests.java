import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Random;

/**
 * Prints a JUnit 4 class of random regression tests. Each makes an object, calls its public methods
 * with random arguments, and asserts what they return or throw today.
 *
 * <p>The arguments are the class, the number of tests, the seed, and the methods to leave out.
 */
public final class GenerateTests {
    private static final int CALLS = 6;

    private GenerateTests() {}

    public static void main(String[] arguments) throws ReflectiveOperationException {
        Class<?> type = Class.forName(arguments[0]);
        Random random = new Random(Long.parseLong(arguments[2]));
        List<String> avoided = Arrays.asList(arguments).subList(3, arguments.length);
        List<Method> methods = Arrays.stream(type.getMethods())
                .filter(method -> method.getDeclaringClass() == type && !Modifier.isStatic(method.getModifiers()))
                .filter(method -> !method.isBridge() && !avoided.contains(method.getName()))
                .sorted(Comparator.comparing(Method::toString))
                .toList();
        System.out.println("import static org.junit.Assert.*;\n\npublic class GeneratedTest {");
        for (int test = 0; test < Integer.parseInt(arguments[1]); test++) {
            System.out.printf("    @org.junit.Test public void test%d() throws Throwable {%n", test);
            System.out.printf("        var self = new %s();%n", type.getCanonicalName());
            Object self = type.getConstructor().newInstance();
            Object twin = type.getConstructor().newInstance();
            for (int call = 0; call < CALLS; call++) {
                System.out.printf("        %s%n", call(self, twin, methods.get(random.nextInt(methods.size())), random));
            }
            System.out.println("    }");
        }
        System.out.println("}");
    }

    /** A result on which the twin disagrees, such as one with a hash code in it, is not asserted. */
    private static String call(Object self, Object twin, Method method, Random random) throws IllegalAccessException {
        List<Object> values = new ArrayList<>();
        List<String> texts = new ArrayList<>();
        for (Class<?> parameter : method.getParameterTypes()) {
            Object value = value(parameter, random);
            values.add(value);
            texts.add("(" + parameter.getCanonicalName() + ") " + literal(value));
        }
        String call = "self." + method.getName() + "(" + String.join(", ", texts) + ")";
        Object result = invoke(method, self, values);
        Object twins = invoke(method, twin, values);
        if (result instanceof InvocationTargetException thrown) {
            return "assertThrows(" + thrown.getCause().getClass().getCanonicalName() + ".class, () -> " + call + ");";
        }
        boolean isLiteral = result instanceof Boolean || result instanceof Integer || result instanceof String;
        return isLiteral && result.equals(twins) ? "assertEquals((Object) " + literal(result) + ", " + call + ");" : call + ";";
    }

    private static Object invoke(Method method, Object self, List<Object> values) throws IllegalAccessException {
        try {
            return method.invoke(self, values.toArray());
        } catch (InvocationTargetException thrown) {
            return thrown;
        }
    }

    private static Object value(Class<?> type, Random random) {
        if (type == boolean.class) {
            return random.nextBoolean();
        } else if (type == String.class) {
            return List.of("", "a", "a b").get(random.nextInt(3));
        } else if (type == int.class || type == long.class || type == double.class || type == float.class) {
            return List.of(-1, 0, 1, 2, 100).get(random.nextInt(5));
        }
        return type.isPrimitive() ? java.lang.reflect.Array.get(java.lang.reflect.Array.newInstance(type, 1), 0) : null;
    }

    private static String literal(Object value) {
        if (value instanceof String text) {
            StringBuilder quoted = new StringBuilder("\"");
            text.chars().forEach(c -> quoted.append(c >= ' ' && c < 127 && c != '"' && c != '\\'
                    ? String.valueOf((char) c) : String.format(c < 127 ? "\\%03o" : "\\u%04x", c)));
            return quoted + "\"";
        }
        return value instanceof Character ? "0" : "(" + value + ")";
    }
}
