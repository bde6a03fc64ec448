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
import reprise.wire.Reply;

/** Describes a class by reflection: its supertypes, and the public members that it declares. */
final class Catalogue {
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

    static void describe(String name, Reply reply) throws ReflectiveOperationException {
        Class<?> type = load(name);
        reply.text(String.valueOf(type.getCanonicalName())).flag(isAccessible(type)).flag(type.isInterface())
                .flag(Modifier.isAbstract(type.getModifiers()))
                .flag(type.getClassLoader() != ClassLoader.getSystemClassLoader());
        variables(type.getTypeParameters(), reply);
        List<Type> parents = new ArrayList<>(List.of(type.getGenericInterfaces()));
        if (type != Object.class) {
            parents.add(0, type.getGenericSuperclass() == null ? Object.class : type.getGenericSuperclass());
        }
        reply.list(parents, parent -> type(parent, reply));
        boolean inner = type.isMemberClass() && !Modifier.isStatic(type.getModifiers());
        Stream<Member[]> declared = Stream.of(type.getDeclaredFields(), type.getDeclaredMethods(),
                inner ? new Member[0] : type.getDeclaredConstructors());
        reply.list(declared.flatMap(Arrays::stream)
                .filter(member -> Modifier.isPublic(member.getModifiers()) && !member.isSynthetic())
                .sorted(Comparator.comparing(Member::getName).thenComparing(Member::toString)).toList(),
                member -> member(member, reply));
    }

    private static void member(Member member, Reply reply) {
        int modifiers = member.getModifiers();
        reply.integer(member instanceof Method ? 0 : member instanceof Constructor ? 1 : 2).text(member.getName())
                .flag(Modifier.isStatic(modifiers)).flag(Modifier.isAbstract(modifiers)).flag(Modifier.isFinal(modifiers));
        if (member instanceof Executable executable) {
            reply.flag(executable.isVarArgs());
            variables(executable.getTypeParameters(), reply);
            reply.list(List.of(executable.getGenericParameterTypes()), parameter -> type(parameter, reply));
            reply.list(List.of(executable.getParameterTypes()), parameter -> reply.text(parameter.getTypeName()));
            type(member instanceof Method method ? method.getGenericReturnType() : void.class, reply);
        } else {
            reply.flag(false).integer(0).integer(0).integer(0);
            type(((Field) member).getGenericType(), reply);
        }
    }

    private static void variables(TypeVariable<?>[] variables, Reply reply) {
        reply.list(List.of(variables), variable -> reply.text(variable.getName())
                .list(List.of(variable.getBounds()), bound -> type(bound, reply)));
    }

    private static void type(Type type, Reply reply) {
        if (type instanceof Class<?> plain && plain.isArray()) {
            type(plain.getComponentType(), reply.integer(1));
        } else if (type instanceof Class<?> plain) {
            reply.integer(0).text(plain.getName()).integer(0);
        } else if (type instanceof ParameterizedType generic) {
            reply.integer(0).text(generic.getRawType().getTypeName())
                    .list(List.of(generic.getActualTypeArguments()), argument -> type(argument, reply));
        } else if (type instanceof GenericArrayType array) {
            type(array.getGenericComponentType(), reply.integer(1));
        } else if (type instanceof WildcardType wildcard && wildcard.getLowerBounds().length > 0) {
            type(wildcard.getLowerBounds()[0], reply.integer(4));
        } else if (type instanceof WildcardType wildcard) {
            type(wildcard.getUpperBounds()[0], reply.integer(3));
        } else {
            reply.integer(2).text(type.getTypeName());
        }
    }
}
