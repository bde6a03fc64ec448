package reprise.judge;

import java.lang.reflect.GenericArrayType;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.lang.reflect.TypeVariable;
import java.lang.reflect.WildcardType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * A type with all its arguments known, so that no String gets into a list of Integers. An array's
 * one argument is its component. Equal shapes are the same object.
 */
final class Shape {
    private static final Map<List<Object>, Shape> KNOWN = new HashMap<>();
    static final Shape OBJECT = of(Object.class);

    final Class<?> raw;
    final List<Shape> arguments;
    /** Set only in the patterns of {@link #infer}. */
    private final TypeVariable<?> unknown;
    private final Map<Shape, Boolean> fitting = new HashMap<>();

    private Shape(Class<?> raw, List<Shape> arguments, TypeVariable<?> unknown) {
        this.raw = raw;
        this.arguments = arguments;
        this.unknown = unknown;
    }

    static Shape of(Type type) {
        return of(type, Map.of());
    }

    /** An unbound variable is read as Integer where its bounds allow, and otherwise as its bound. */
    static Shape of(Type type, Map<Type, Shape> bindings) {
        if (type instanceof TypeVariable<?> variable) {
            return bindings.containsKey(variable) ? bindings.get(variable)
                    : intern(allows(variable, Integer.class) ? Integer.class : erase(variable), List.of());
        }
        if (type instanceof WildcardType wildcard) {
            Type[] lower = wildcard.getLowerBounds();
            return of(lower.length > 0 ? lower[0] : wildcard.getUpperBounds()[0], bindings);
        }
        Class<?> raw = erase(type);
        if (raw.isArray()) {
            Shape component = of(type instanceof GenericArrayType array ? array.getGenericComponentType()
                    : raw.getComponentType(), bindings);
            return intern(component.raw.arrayType(), List.of(component));
        }
        List<Shape> arguments = new ArrayList<>();
        for (Type argument : type instanceof ParameterizedType p ? p.getActualTypeArguments() : raw.getTypeParameters()) {
            arguments.add(of(argument, bindings));
        }
        return intern(raw, arguments);
    }

    Shape argument(int index) {
        return index < arguments.size() ? arguments.get(index) : OBJECT;
    }

    /** What the type variables of this class and of all above it stand for. */
    Map<Type, Shape> bindings() {
        Map<Type, Shape> bindings = new HashMap<>();
        TypeVariable<?>[] variables = raw.getTypeParameters();
        for (int i = 0; i < Math.min(variables.length, arguments.size()); i++) {
            bindings.put(variables[i], arguments.get(i));
        }
        List<Type> parents = new ArrayList<>(List.of(raw.getGenericInterfaces()));
        if (raw.getGenericSuperclass() != null) {
            parents.add(raw.getGenericSuperclass());
        }
        for (Type parent : parents) {
            of(parent, bindings).bindings().forEach(bindings::putIfAbsent);
        }
        return bindings;
    }

    boolean fits(Shape wanted) {
        return wanted.raw.isAssignableFrom(raw)
                && fitting.computeIfAbsent(wanted, absent -> as(wanted.raw).matches(wanted, new HashMap<>()));
    }

    /** Values for {@code variables} under which {@code given} fits this shape, or null. */
    Map<Type, Shape> infer(Type given, List<TypeVariable<?>> variables) {
        Map<Type, Shape> unknowns = new HashMap<>();
        for (TypeVariable<?> variable : variables) {
            unknowns.put(variable, new Shape(erase(variable), List.of(), variable));
        }
        Shape pattern = of(given, unknowns);
        Map<Type, Shape> found = new HashMap<>();
        if (pattern.unknown != null) {
            return allows(pattern.unknown, raw) ? Map.of(pattern.unknown, this) : found;
        }
        return raw.isAssignableFrom(pattern.raw) && pattern.as(raw).matches(this, found) ? found : null;
    }

    private Shape as(Class<?> parent) {
        return parent == raw || parent.isArray() ? this : of(parent, bindings());
    }

    private boolean matches(Shape wanted, Map<Type, Shape> found) {
        for (int i = 0; i < Math.min(arguments.size(), wanted.arguments.size()); i++) {
            Shape have = arguments.get(i);
            Shape want = wanted.arguments.get(i);
            boolean matches = have.unknown == null ? have.raw == want.raw && have.matches(want, found)
                    : allows(have.unknown, want.raw) && found.computeIfAbsent(have.unknown, absent -> want) == want;
            // Object stands for a wildcard, which anything fits.
            if (!matches && want != OBJECT) {
                return false;
            }
        }
        return true;
    }

    private static boolean allows(TypeVariable<?> variable, Class<?> value) {
        for (Type bound : variable.getBounds()) {
            if (!erase(bound).isAssignableFrom(value)) {
                return false;
            }
        }
        return true;
    }

    private static Class<?> erase(Type type) {
        if (type instanceof ParameterizedType parameterized) {
            return (Class<?>) parameterized.getRawType();
        }
        if (type instanceof GenericArrayType array) {
            return erase(array.getGenericComponentType()).arrayType();
        }
        return type instanceof TypeVariable<?> variable ? erase(variable.getBounds()[0]) : (Class<?>) type;
    }

    private static Shape intern(Class<?> raw, List<Shape> arguments) {
        return KNOWN.computeIfAbsent(List.of(raw, arguments), absent -> new Shape(raw, arguments, null));
    }
}
