package reprise.equiv;

import java.io.IOException;
import java.lang.reflect.Array;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Proxy;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Objects;

/** What one step of a program does with its operands. A receiver is the first operand. */
interface Op {
    enum Kind { METHOD, NEW, GET_FIELD, SET_FIELD, ARRAY, CAST, LAMBDA, OPERATOR, COMPILED }

    /** A compiled body has its folder as its owner. With {@code mayThrow}, an exception is swallowed. */
    record Definition(Kind kind, String owner, String name, String[] parameters, boolean mayThrow) { }

    Object apply(Object[] operands) throws Throwable;

    /** A member is linked at its first use, since most have none. */
    static Op of(Definition definition, Machine machine) {
        return new Op() {
            private Op linked = definition.kind == Kind.COMPILED ? compiled(definition.owner, definition.name) : null;

            @Override
            public Object apply(Object[] operands) throws Throwable {
                if (linked == null) {
                    linked = link(definition, machine);
                }
                try {
                    return linked.apply(operands);
                } catch (InvocationTargetException e) {
                    if (definition.mayThrow && e.getCause() instanceof Exception) {
                        return null;
                    }
                    throw e.getCause();
                }
            }
        };
    }

    private static Op link(Definition definition, Machine machine) throws Exception {
        String name = definition.name;
        Class<?> type = definition.owner.isEmpty() ? null : Catalogue.load(definition.owner);
        Class<?>[] parameters = new Class<?>[definition.parameters.length];
        for (int i = 0; i < parameters.length; i++) {
            parameters[i] = Catalogue.load(definition.parameters[i]);
        }
        return switch (definition.kind) {
            case METHOD -> method(machine.shared(type.getMethod(name, parameters)));
            case NEW -> {
                Constructor<?> constructor = machine.shared(type.getConstructor(parameters));
                yield constructor::newInstance;
            }
            case GET_FIELD -> {
                Field field = machine.shared(type.getField(name));
                yield operands -> field.get(operands.length == 0 ? null : operands[0]);
            }
            case SET_FIELD -> {
                Field field = machine.shared(type.getField(name));
                yield operands -> {
                    field.set(operands[0], operands[1]);
                    return null;
                };
            }
            case ARRAY -> operands -> {
                Object array = Array.newInstance(type, operands.length);
                for (int i = 0; i < operands.length; i++) {
                    Array.set(array, i, operands[i]);
                }
                return array;
            };
            case CAST -> operands -> type.cast(operands[0]);
            case LAMBDA -> operands -> lambda(type, name, operands, machine);
            default -> operator(name);
        };
    }

    private static Op compiled(String folder, String name) {
        try {
            ClassLoader loader = new URLClassLoader(new URL[] {Path.of(folder).toUri().toURL()});
            Method run = loader.loadClass(name).getMethod("run", Object[].class);
            return operands -> run.invoke(null, (Object) operands);
        } catch (IOException | ReflectiveOperationException e) {
            throw new IllegalStateException("cannot load a compiled body", e);
        }
    }

    private static Op method(Method method) {
        if (Modifier.isStatic(method.getModifiers())) {
            return operands -> method.invoke(null, operands);
        }
        return operands -> {
            // Arrays.copyOfRange has probes, and would seem a part of the method.
            Object[] arguments = new Object[operands.length - 1];
            System.arraycopy(operands, 1, arguments, 0, arguments.length);
            return method.invoke(operands[0], arguments);
        };
    }

    private static Op operator(String name) {
        return switch (name) {
            case "Element" -> operands -> Array.get(operands[0], (Integer) operands[1]);
            case "SetElement" -> operands -> {
                Array.set(operands[0], (Integer) operands[1], operands[2]);
                return null;
            };
            case "Length" -> operands -> Array.getLength(operands[0]);
            case "PlusOne" -> operands -> add(operands[0], 1);
            case "MinusOne" -> operands -> add(operands[0], -1);
            case "Not" -> operands -> !(Boolean) operands[0];
            case "IsZero" -> operands -> (Integer) operands[0] == 0;
            case "IsPositive" -> operands -> (Integer) operands[0] > 0;
            case "IsNotNegative" -> operands -> (Integer) operands[0] >= 0;
            case "IsNull" -> operands -> operands[0] == null;
            case "IsNotNull" -> operands -> operands[0] != null;
            default -> throw new IllegalArgumentException(name);
        };
    }

    private static Object add(Object number, int amount) {
        return number instanceof Long wide ? (Object) (wide + amount) : (Object) ((Integer) number + amount);
    }

    /** An instance of a functional interface that behaves as the lambda which Reprise prints. */
    private static Object lambda(Class<?> type, String behaviour, Object[] captured, Machine machine) {
        return Proxy.newProxyInstance(Op.class.getClassLoader(), new Class<?>[] {type}, (proxy, method, arguments) -> {
            if (method.isDefault()) {
                return InvocationHandler.invokeDefault(proxy, method, arguments);
            } else if (method.getDeclaringClass() == Object.class) {
                return switch (method.getName()) {
                    case "equals" -> (Object) (proxy == arguments[0]);
                    case "hashCode" -> 1;
                    default -> "lambda";
                };
            }
            return switch (behaviour) {
                case "Constant" -> captured[0];
                case "Iterate" -> ((Iterable<?>) captured[0]).iterator();
                case "First" -> arguments[0];
                case "Last" -> arguments[arguments.length - 1];
                case "Even" -> Objects.toString(arguments[0]).hashCode() % 2 == 0;
                default -> {
                    machine.output.record(Arrays.deepToString(arguments));
                    yield null;
                }
            };
        });
    }
}
