package reprise.judge;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A function that answers by its arguments alone, or a listener that notes what it is told. */
final class Callback implements InvocationHandler {
    private static final Map<Shape, Optional<Member>> FUNCTIONS = new HashMap<>();

    private final Object[] answers;
    private final List<Object> told;

    private Callback(Object[] answers, List<Object> told) {
        this.answers = answers;
        this.told = told;
    }

    /** The method that decides what a callback of this shape answers, if it can be one. */
    static Optional<Member> function(Shape shape) {
        return FUNCTIONS.computeIfAbsent(shape, Callback::findFunction);
    }

    static Object create(Class<?> type, Object[] answers, List<Object> told) {
        return Proxy.newProxyInstance(Callback.class.getClassLoader(), new Class<?>[] {type}, new Callback(answers, told));
    }

    private static Optional<Member> findFunction(Shape shape) {
        List<Method> open = new ArrayList<>(shape.raw.isInterface() ? Surface.methods(shape.raw) : List.of());
        open.removeIf(method -> !Modifier.isAbstract(method.getModifiers()));
        boolean listens = open.stream().allMatch(method -> method.getReturnType() == void.class);
        return open.isEmpty() || open.size() > 1 && !listens ? Optional.empty()
                : Optional.of(new Member(open.get(0), shape.bindings()));
    }

    @Override
    public Object invoke(Object proxy, Method method, Object[] given) throws Throwable {
        Object[] arguments = given == null ? new Object[0] : given;
        if (method.getDeclaringClass() == Object.class) {
            return switch (method.getName()) {
                case "equals" -> proxy == arguments[0];
                case "hashCode" -> 0;
                default -> "callback";
            };
        }
        if (method.isDefault()) {
            return InvocationHandler.invokeDefault(proxy, method, arguments);
        }
        if (method.getReturnType() == void.class) {
            told.add(List.of(method.getName(), arguments));
            return null;
        }
        int choice = 0;
        for (Object argument : arguments) {
            choice += argument instanceof Number || argument instanceof String || argument instanceof Character
                    ? argument.hashCode() : 0;
        }
        return answers[Math.floorMod(choice, answers.length)];
    }
}
