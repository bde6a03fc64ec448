package reprise.observe;

import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;

/** One public way to look at an object: a field, or a method with at most one argument. */
public final class Observer {
    /** Names the observer together with the class that it looks at. */
    public final String key;

    /** Names it for every class that inherits it. */
    public final String inheritedKey;

    final String name;
    final Class<?> parameter;
    final Class<?> type;
    private final Method method;
    private final Field field;

    Observer(Class<?> owner, Method method) {
        this.method = method;
        field = null;
        name = method.getName();
        parameter = method.getParameterCount() == 0 ? null : method.getParameterTypes()[0];
        type = method.getReturnType();
        String member = "." + name + "(" + (parameter == null ? "" : parameter.getSimpleName()) + ")";
        key = owner.getName() + member;
        inheritedKey = method.getDeclaringClass().getName() + member;
    }

    Observer(Class<?> owner, Field field) {
        this.field = field;
        method = null;
        name = field.getName();
        parameter = null;
        type = field.getType();
        key = inheritedKey = owner.getName() + "." + name;
    }

    boolean isField() {
        return field != null;
    }

    boolean accepts(Object probe) {
        return parameter == int.class ? probe instanceof Integer : parameter.isInstance(probe);
    }

    /** What the observer shows; an exception stands as its class. */
    Object read(Object target, Object probe) {
        try {
            if (field != null) {
                return field.get(target);
            }
            return parameter == null ? method.invoke(target) : method.invoke(target, probe);
        } catch (InvocationTargetException e) {
            return e.getCause().getClass();
        } catch (IllegalAccessException e) {
            return e.getClass();
        }
    }

    String label(Object probe) {
        return "." + name + (field != null ? "" : "(" + (parameter == null ? "" : Trace.show(probe)) + ")");
    }
}
