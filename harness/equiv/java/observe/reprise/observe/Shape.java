package reprise.observe;

import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Enumeration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Hashtable;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.RandomAccess;
import java.util.Set;
import java.util.Spliterator;
import java.util.TreeMap;
import java.util.WeakHashMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import java.util.stream.BaseStream;

/** How the objects of one class are looked at. */
public final class Shape {
    enum Kind { SCALAR, TEXT, ARRAY, COLLECTION, MAP, ENTRY, CURSOR, OBJECT }

    /** Their order of iteration follows spare capacity, which is no part of their state. */
    private static final Set<Class<?>> UNORDERED = Set.of(HashMap.class, HashSet.class, Hashtable.class,
            IdentityHashMap.class, WeakHashMap.class, ConcurrentHashMap.class, PriorityQueue.class);

    private static final Pattern ACTION = Pattern.compile("(pop|poll|remove|delete|next|previous|take|add|put|set"
            + "|clear|push|read|write|increment|decrement|reset|close|open|start|stop|run|call|build|display|show"
            + "|new|create|clone|copy|flip|rewind|compact|mark|shuffle|sort|reverse|normalize|update|drain|dequeue"
            + "|advance|acquire|lock|join|random|generate|stream|parallel|spliterator|getAnd|getClass)([A-Z].*)?");
    private static final Pattern LOOKUP = Pattern.compile("(get|has|is|contains|at|count|find|lookup|peek)([A-Z].*)?");

    final Kind kind;
    final boolean unordered;

    /** Code that is given a list takes another path if it is not {@link RandomAccess}. */
    final boolean sequential;
    final boolean definesEquals;
    final long tag;
    Observer[] observers;

    Shape(Class<?> type, Set<String> ignored) {
        kind = kindOf(type);
        unordered = type.getName().startsWith("java.") && UNORDERED.contains(type.getNestHost());
        sequential = List.class.isAssignableFrom(type) && !RandomAccess.class.isAssignableFrom(type);
        definesEquals = overrides(type, "equals", Object.class);
        List<Observer> found = hasObservers(type) ? observersOf(type) : new ArrayList<>();
        boolean opaque = kind == Kind.OBJECT && found.isEmpty() && !Iterable.class.isAssignableFrom(type);
        if (opaque) {
            addPrivateFields(type, found);
        }
        found.removeIf(observer -> ignored.contains(observer.key) || ignored.contains(observer.inheritedKey));
        observers = found.toArray(new Observer[0]);
        tag = (opaque ? type.getName().replaceAll("(\\$\\$Lambda|Proxy).*", "") : family(type)).hashCode();
    }

    /** Whether values of this class have no identity worth comparing. */
    public static boolean isScalar(Class<?> type) {
        return type.isPrimitive() || type == String.class || type == Boolean.class || type == Character.class
                || type == Class.class || Enum.class.isAssignableFrom(type)
                || type.getSuperclass() == Number.class && type.getName().startsWith("java.lang.");
    }

    /** Whether looking at this object uses it up. */
    public static boolean isCursor(Object value) {
        return value instanceof Iterator || value instanceof Enumeration || value instanceof Spliterator
                || value instanceof BaseStream;
    }

    private static Kind kindOf(Class<?> type) {
        if (isScalar(type)) {
            return Kind.SCALAR;
        } else if (type.isArray()) {
            return Kind.ARRAY;
        } else if (Collection.class.isAssignableFrom(type)) {
            return Kind.COLLECTION;
        } else if (Map.class.isAssignableFrom(type)) {
            return Kind.MAP;
        } else if (Map.Entry.class.isAssignableFrom(type)) {
            return Kind.ENTRY;
        } else if (type == StringBuilder.class || type == StringBuffer.class) {
            return Kind.TEXT;
        }
        boolean cursor = List.of(Iterator.class, Enumeration.class, Spliterator.class, BaseStream.class).stream()
                .anyMatch(candidate -> candidate.isAssignableFrom(type));
        return cursor ? Kind.CURSOR : Kind.OBJECT;
    }

    private String family(Class<?> type) {
        return List.class.isAssignableFrom(type) ? "List" : Set.class.isAssignableFrom(type) ? "Set"
                : kind == Kind.ARRAY || kind == Kind.TEXT ? type.getName() : kind.name();
    }

    /** A library's container that lacks equals may hold more than its elements. */
    private boolean hasObservers(Class<?> type) {
        boolean container = kind == Kind.COLLECTION || kind == Kind.MAP;
        return kind == Kind.OBJECT || container && !definesEquals && !type.getName().startsWith("java.");
    }

    private List<Observer> observersOf(Class<?> type) {
        Map<String, Observer> found = new TreeMap<>();
        for (Field field : type.getFields()) {
            if (!Modifier.isStatic(field.getModifiers()) && field.trySetAccessible()) {
                found.put(field.getName(), new Observer(type, field));
            }
        }
        boolean describesItself = definesEquals && overrides(type, "toString");
        for (Class<?> view : publicViews(type, new ArrayList<>())) {
            if (kind != Kind.OBJECT && (view.getName().startsWith("java.") || !view.isInterface() && view != type)) {
                continue;
            }
            for (Method method : view.getMethods()) {
                if (looksAt(type, method, describesItself) && method.trySetAccessible()) {
                    Observer observer = new Observer(type, method);
                    // Of a method and its bridges, the one with the most exact result serves.
                    found.merge(observer.key, observer, (a, b) -> a.type.isAssignableFrom(b.type) ? b : a);
                }
            }
        }
        return new ArrayList<>(found.values());
    }

    private boolean looksAt(Class<?> type, Method method, boolean describesItself) {
        String name = method.getName();
        Class<?> result = method.getReturnType();
        if (Modifier.isStatic(method.getModifiers()) || result == void.class || ACTION.matcher(name).matches()
                || method.getParameterCount() > 1 || name.equals("iterator") && Iterable.class.isAssignableFrom(type)) {
            return false;
        }
        if (method.getParameterCount() == 1) {
            Class<?> parameter = method.getParameterTypes()[0];
            return kind == Kind.OBJECT && !definesEquals && LOOKUP.matcher(name).matches()
                    && (parameter == int.class || parameter == String.class || parameter == Integer.class
                            || parameter == Object.class);
        }
        if (name.equals("hashCode") || name.equals("toString")) {
            return kind == Kind.OBJECT && overrides(type, name);
        }
        if (kind != Kind.OBJECT) {
            return isScalar(result);
        }
        return !definesEquals || isContainer(result) || !describesItself && isScalar(result);
    }

    static boolean isContainer(Class<?> type) {
        return Collection.class.isAssignableFrom(type) || Map.class.isAssignableFrom(type);
    }

    private static List<Class<?>> publicViews(Class<?> type, List<Class<?>> views) {
        if (type == null || views.contains(type)) {
            return views;
        }
        if (Modifier.isPublic(type.getModifiers()) && type.getModule().isExported(type.getPackageName())) {
            views.add(type);
        }
        publicViews(type.getSuperclass(), views);
        for (Class<?> parent : type.getInterfaces()) {
            publicViews(parent, views);
        }
        return views;
    }

    /** With nothing public to look at, all objects of the class would pass for equal. */
    private static void addPrivateFields(Class<?> type, List<Observer> found) {
        for (Class<?> owner = type; owner != null; owner = owner.getSuperclass()) {
            for (Field field : owner.getDeclaredFields()) {
                if (!Modifier.isStatic(field.getModifiers()) && field.trySetAccessible()) {
                    found.add(new Observer(type, field));
                }
            }
        }
    }

    private static boolean overrides(Class<?> type, String name, Class<?>... parameters) {
        try {
            return type.getMethod(name, parameters).getDeclaringClass() != Object.class;
        } catch (NoSuchMethodException e) {
            return false;
        }
    }
}
