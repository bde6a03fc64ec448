package reprise.equiv;

import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.GenericArrayType;
import java.lang.reflect.Member;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.lang.reflect.TypeVariable;
import java.lang.reflect.WildcardType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Describes a class by reflection: its supertypes, and the public members that it declares. */
final class Catalogue {
    record Description(String name, String canonical, boolean accessible, boolean isInterface, boolean isAbstract, boolean inJdk,
            List<Generic> variables, List<Ty> parents, List<Declared> members) { }

    record Generic(String name, List<Ty> bounds) { }

    enum Kind { METHOD, CONSTRUCTOR, FIELD }

    record Declared(Kind kind, String name, boolean isStatic, boolean isAbstract, boolean isFinal, boolean varargs,
            List<Generic> variables, List<Ty> parameters, List<String> erased, Ty result) { }

    sealed interface Ty {
        record Named(String name, List<Ty> arguments) implements Ty { }
        record Array(Ty component) implements Ty { }
        record Variable(String name) implements Ty { }
        record Extends(Ty bound) implements Ty { }
        record Super(Ty bound) implements Ty { }
    }

    private static final Map<String, Class<?>> PRIMITIVES = Stream.<Class<?>>of(boolean.class, byte.class, char.class,
            short.class, int.class, long.class, float.class, double.class, void.class)
            .collect(Collectors.toMap(Class::getName, type -> type));

    private Catalogue() { }

    /** The class of a binary name, which may end in brackets. It is not initialised. */
    static Class<?> load(String name) throws ClassNotFoundException {
        if (name.endsWith("[]")) {
            return load(name.substring(0, name.length() - 2)).arrayType();
        }
        Class<?> primitive = PRIMITIVES.get(name);
        return primitive != null ? primitive : Class.forName(name, false, ClassLoader.getSystemClassLoader());
    }

    /** Whether code in any package can name the class. */
    static boolean isAccessible(Class<?> type) {
        return Modifier.isPublic(type.getModifiers()) && type.getCanonicalName() != null
                && type.getModule().isExported(type.getPackageName())
                && (type.getEnclosingClass() == null || isAccessible(type.getEnclosingClass()));
    }

    static Description describe(String name) throws ReflectiveOperationException {
        Class<?> type = load(name);
        List<Type> parents = new ArrayList<>(List.of(type.getGenericInterfaces()));
        if (type != Object.class) {
            parents.add(0, type.getGenericSuperclass() == null ? Object.class : type.getGenericSuperclass());
        }
        boolean inner = type.isMemberClass() && !Modifier.isStatic(type.getModifiers());
        Stream<Member[]> declared = Stream.of(type.getDeclaredFields(), type.getDeclaredMethods(),
                inner ? new Member[0] : type.getDeclaredConstructors());
        List<Declared> members = declared.flatMap(Arrays::stream)
                .filter(member -> Modifier.isPublic(member.getModifiers()) && !member.isSynthetic())
                .sorted(Comparator.comparing(Member::getName).thenComparing(Member::toString)).map(Catalogue::member).toList();
        return new Description(name, String.valueOf(type.getCanonicalName()), isAccessible(type), type.isInterface(),
                Modifier.isAbstract(type.getModifiers()), type.getClassLoader() != ClassLoader.getSystemClassLoader(),
                variables(type.getTypeParameters()), types(parents.toArray(new Type[0])), members);
    }

    private static Declared member(Member member) {
        boolean isStatic = Modifier.isStatic(member.getModifiers());
        boolean isFinal = Modifier.isFinal(member.getModifiers());
        if (member instanceof Executable executable) {
            return new Declared(member instanceof Constructor ? Kind.CONSTRUCTOR : Kind.METHOD, member.getName(), isStatic,
                    Modifier.isAbstract(member.getModifiers()), isFinal, executable.isVarArgs(),
                    variables(executable.getTypeParameters()), types(executable.getGenericParameterTypes()),
                    Arrays.stream(executable.getParameterTypes()).map(Class::getTypeName).toList(),
                    type(member instanceof Method method ? method.getGenericReturnType() : void.class));
        }
        return new Declared(Kind.FIELD, member.getName(), isStatic, false, isFinal, false, List.of(), List.of(), List.of(),
                type(((Field) member).getGenericType()));
    }

    private static List<Generic> variables(TypeVariable<?>[] variables) {
        return Arrays.stream(variables).map(variable -> new Generic(variable.getName(), types(variable.getBounds()))).toList();
    }

    private static List<Ty> types(Type[] types) {
        return Arrays.stream(types).map(Catalogue::type).toList();
    }

    private static Ty type(Type type) {
        if (type instanceof Class<?> plain) {
            return plain.isArray() ? new Ty.Array(type(plain.getComponentType())) : new Ty.Named(plain.getName(), List.of());
        } else if (type instanceof ParameterizedType generic) {
            return new Ty.Named(generic.getRawType().getTypeName(), types(generic.getActualTypeArguments()));
        } else if (type instanceof GenericArrayType array) {
            return new Ty.Array(type(array.getGenericComponentType()));
        } else if (type instanceof WildcardType wildcard) {
            return wildcard.getLowerBounds().length > 0 ? new Ty.Super(type(wildcard.getLowerBounds()[0]))
                    : new Ty.Extends(type(wildcard.getUpperBounds()[0]));
        }
        return new Ty.Variable(type.getTypeName());
    }
}
