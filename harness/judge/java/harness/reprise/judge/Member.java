package reprise.judge;

import java.lang.reflect.AccessibleObject;
import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** A constructor, method or constant, with its type variables filled in. */
final class Member {
    private static final int FEWEST_MISHAPS_TO_GIVE_UP = 3;

    /** The receiver that it needs, or null. */
    final Shape owner;
    final List<Shape> parameters = new ArrayList<>();
    final Shape result;
    final String name;

    private final AccessibleObject member;
    private int calls;
    private int mishaps;

    Member(Executable executable, Map<Type, Shape> bindings) {
        Class<?> declarer = executable.getDeclaringClass();
        for (Type parameter : executable.getGenericParameterTypes()) {
            parameters.add(Shape.of(parameter, bindings));
        }
        if (executable instanceof Method method) {
            owner = Modifier.isStatic(method.getModifiers()) ? null : Shape.of(declarer, bindings);
            result = Shape.of(method.getGenericReturnType(), bindings);
            name = (owner == null ? declarer.getSimpleName() + "." : "") + method.getName();
        } else {
            owner = null;
            result = Shape.of(declarer, bindings);
            name = "new " + declarer.getSimpleName();
        }
        member = executable;
        member.trySetAccessible();
    }

    Member(Field constant) {
        owner = null;
        result = Shape.of(constant.getGenericType());
        name = constant.getDeclaringClass().getSimpleName() + "." + constant.getName();
        member = constant;
    }

    /** Whether a throwable says more about this JVM than about the code. */
    static boolean isMishap(Throwable thrown) {
        return thrown instanceof VirtualMachineError || thrown instanceof LinkageError;
    }

    boolean isConstant() {
        return member instanceof Field;
    }

    /** Whether most calls of it only spoil the input. */
    boolean isUnruly() {
        return mishaps >= FEWEST_MISHAPS_TO_GIVE_UP && 2 * mishaps > calls;
    }

    /** Throws what the member throws. */
    Object call(Object receiver, Object[] arguments) throws Throwable {
        calls++;
        try {
            return member instanceof Method method ? method.invoke(receiver, arguments)
                    : member instanceof Constructor<?> constructor ? constructor.newInstance(arguments)
                    : ((Field) member).get(null);
        } catch (InvocationTargetException | LinkageError e) {
            Throwable thrown = e instanceof LinkageError ? e : e.getCause();
            mishaps += isMishap(thrown) ? 1 : 0;
            throw thrown;
        }
    }
}
