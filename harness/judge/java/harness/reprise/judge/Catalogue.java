package reprise.judge;

import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Type;
import java.lang.reflect.TypeVariable;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The ways to get an object of a shape, and the calls that can be made on one. */
final class Catalogue {
    private static final int MOST_RELATIVES = 10;
    /** Java's naming conventions tell well enough which methods fill an object and which only ask. */
    private static final List<String> FILLING = List.of("add", "put", "push", "append", "insert", "offer", "build");
    private static final List<String> ASKING =
            List.of("get", "is", "has", "contains", "to", "opt", "equals", "compare", "index", "lastIndex", "for");
    /** What stands in for the JDK's interfaces and abstract classes, apart from containers. */
    private static final List<String> JDK_CLASSES = List.of("java/io/StringReader", "java/io/StringWriter",
            "java/io/ByteArrayInputStream", "java/io/ByteArrayOutputStream", "java/lang/StringBuilder",
            "java/time/LocalDate", "java/time/LocalDateTime", "java/time/ZonedDateTime", "java/time/Instant",
            "java/time/LocalTime", "java/time/Duration", "java/time/Period", "java/time/ZoneOffset",
            "java/time/DayOfWeek", "java/time/temporal/ChronoUnit", "java/time/temporal/ChronoField",
            "java/time/temporal/TemporalAdjusters", "java/util/GregorianCalendar", "java/util/AbstractMap$SimpleEntry",
            "java/nio/charset/StandardCharsets");

    /** The class of the method. */
    final Shape target;
    /** Its constants, among which may be a marker such as a null object. */
    final List<Member> constants = new ArrayList<>();

    private final Library library;
    private final List<Class<?>> scenarios;
    private final Map<Shape, List<List<Member>>> producers = new HashMap<>();
    private final Map<Shape, List<Member>> factories = new HashMap<>();
    private final Map<Shape, List<Member>> operations = new HashMap<>();

    Catalogue(Library library, Class<?> target, List<Class<?>> scenarios) {
        this.target = Shape.of(target);
        for (Field field : target.getFields()) {
            if (Modifier.isStatic(field.getModifiers()) && !field.getType().isPrimitive()
                    && Surface.isHarmless(field.getType())) {
                constants.add(new Member(field));
            }
        }
        this.library = library;
        this.scenarios = scenarios;
    }

    /** The user's own ways to get one. */
    List<Member> factories(Shape wanted) {
        return factories.computeIfAbsent(wanted, absent -> producersIn(scenarios, wanted, false));
    }

    /** Its own constructors and factories; those of subclasses; members of other classes. None is empty. */
    List<List<Member>> producers(Shape wanted) {
        return producers.computeIfAbsent(wanted, this::findProducers);
    }

    /** Each stands there as often as it should be drawn. */
    List<Member> operations(Shape shape) {
        return operations.computeIfAbsent(shape, Catalogue::findOperations);
    }

    private List<List<Member>> findProducers(Shape wanted) {
        String name = wanted.raw.getName().replace('.', '/');
        List<String> below = library.descendants(name);
        List<Class<?>> subclasses = load(below);
        List<Class<?>> others = new ArrayList<>(List.of(wanted.raw.getClasses()));
        if (Surface.isJdk(wanted.raw)) {
            for (String standIn : JDK_CLASSES) {
                if (standIn.startsWith(name.substring(0, "java/io".length())) || wanted.raw == Appendable.class) {
                    subclasses.addAll(load(List.of(standIn)));
                }
            }
        } else {
            List<String> returned = new ArrayList<>(List.of(name));
            returned.addAll(below);
            List<Class<?>> suppliers = load(library.suppliers(returned));
            others.addAll(suppliers.isEmpty() ? load(library.suppliers(above(wanted.raw, returned))) : suppliers);
        }
        others.remove(wanted.raw);
        others.sort(java.util.Comparator.comparing(Class::getName));
        List<List<Member>> groups = new ArrayList<>(List.of(producersIn(List.of(wanted.raw), wanted, false),
                producersIn(subclasses, wanted, false), producersIn(others, wanted, true)));
        groups.removeIf(List::isEmpty);
        return groups;
    }

    /** A method such as {@code <T extends Node> T add()} can give a class that no signature names. */
    private static List<String> above(Class<?> type, List<String> names) {
        if (type != null && !Surface.isJdk(type)) {
            names.add(type.getName().replace('.', '/'));
            above(type.getSuperclass(), names);
            for (Class<?> parent : type.getInterfaces()) {
                above(parent, names);
            }
        }
        return names;
    }

    private List<Class<?>> load(List<String> names) {
        List<Class<?>> classes = new ArrayList<>();
        for (String name : names) {
            if (classes.size() < MOST_RELATIVES && library.isPublic(name)) {
                try {
                    classes.add(Class.forName(name.replace('/', '.'), false, ClassLoader.getSystemClassLoader()));
                } catch (ClassNotFoundException | LinkageError missing) {
                    // It needs an optional dependency.
                }
            }
        }
        return classes;
    }

    private static List<Member> producersIn(List<Class<?>> classes, Shape wanted, boolean withInstanceMethods) {
        List<Member> found = new ArrayList<>();
        for (Class<?> type : classes) {
            try {
                if (Modifier.isPublic(type.getModifiers()) && Surface.isHarmless(type)) {
                    addProducers(type, wanted, withInstanceMethods, found);
                }
            } catch (LinkageError | TypeNotPresentException missing) {
                // It needs an optional dependency.
            }
        }
        return found;
    }

    private static void addProducers(Class<?> type, Shape wanted, boolean withInstanceMethods, List<Member> found) {
        if (wanted.raw.isAssignableFrom(type) && !Modifier.isAbstract(type.getModifiers())) {
            for (Constructor<?> constructor : Surface.usable(type.getConstructors())) {
                addIfItFits(constructor, type, wanted, 3, found);
            }
        }
        for (Method method : Surface.declared(type)) {
            boolean isStatic = Modifier.isStatic(method.getModifiers());
            Class<?> returned = method.getReturnType();
            boolean mayGiveIt = wanted.raw.isAssignableFrom(returned) || method.getGenericReturnType()
                    instanceof TypeVariable && !Surface.isJdk(returned) && returned.isAssignableFrom(wanted.raw);
            // An object's own methods come into its history instead.
            if (mayGiveIt && (isStatic || withInstanceMethods && !wanted.raw.isAssignableFrom(type))) {
                int weight = startsWithAny(method, FILLING) ? 24 : isStatic ? 3 : 1;
                addIfItFits(method, method.getGenericReturnType(), wanted, weight, found);
            }
        }
        for (Field field : type.getFields()) {
            if (Modifier.isStatic(field.getModifiers()) && wanted.raw.isAssignableFrom(field.getType())
                    && Shape.of(field.getGenericType()).fits(wanted)) {
                found.add(new Member(field));
            }
        }
    }

    private static void addIfItFits(Executable executable, Type given, Shape wanted, int weight, List<Member> found) {
        List<TypeVariable<?>> variables = new ArrayList<>(List.of(executable.getTypeParameters()));
        Collections.addAll(variables, executable.getDeclaringClass().getTypeParameters());
        Map<Type, Shape> bindings = wanted.infer(given, variables);
        if (bindings != null) {
            found.addAll(Collections.nCopies(weight, new Member(executable, bindings)));
        }
    }

    private static List<Member> findOperations(Shape shape) {
        List<Member> found = new ArrayList<>();
        if (!Surface.isHarmless(shape.raw)) {
            return found;
        }
        Map<Type, Shape> bindings = shape.bindings();
        Set<List<Object>> seen = new HashSet<>();
        for (Method method : Surface.methods(shape.raw)) {
            Member member = new Member(method, bindings);
            if (seen.add(List.of(member.name, member.parameters))) {
                int weight = startsWithAny(method, FILLING) ? 24 : startsWithAny(method, ASKING) ? 1 : 4;
                found.addAll(Collections.nCopies(weight, member));
            }
        }
        return found;
    }

    private static boolean startsWithAny(Method method, List<String> prefixes) {
        return prefixes.stream().anyMatch(method.getName()::startsWith);
    }
}
