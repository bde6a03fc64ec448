package reprise.judge;

import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.Enumeration;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.stream.BaseStream;
import reprise.leash.Leash;

/** Looks at objects as the manual's "What counts as the same" says. */
final class Viewer {
    static final long STEPS_A_CALL = 20_000;
    private static final int OBJECTS_DEEP = 3;
    /** Going into a container costs one, and into any other object this much. */
    private static final int OBJECT_COST = 3;
    private static final int FULL_DEPTH = OBJECTS_DEEP * OBJECT_COST;
    private static final int MOST_ELEMENTS = 512;
    private static final int MOST_CALLS = 1000;
    private static final int MOST_KEYS = 3;
    private static final int STEPS_A_VIEW = 20;

    private interface Reading {
        Object read() throws Throwable;
    }

    /** A reading that gave no object. */
    private record Failure(View view) {}

    private final List<String> keys;
    private final Map<Object, View[]> seen = new IdentityHashMap<>();
    private int calls;

    /** The latest of {@code texts} serve as keys for look-ups. */
    Viewer(List<String> texts) {
        keys = List.copyOf(texts.subList(Math.max(0, texts.size() - MOST_KEYS), texts.size()));
    }

    View view(Object object) {
        calls = 0;
        return view(object, FULL_DEPTH);
    }

    private View view(Object object, int depth) {
        Leash.charge(STEPS_A_VIEW);
        if (object instanceof Failure failure) {
            return failure.view;
        }
        if (object == null || Heap.isValue(object)) {
            Leash.charge(object instanceof String text ? text.length() : 0);
            return new View(Script.literal(object));
        }
        if (object instanceof Enum<?> constant) {
            return new View(constant.getDeclaringClass().getName() + "." + constant.name());
        }
        if (object instanceof Class<?> type) {
            return new View(type.toString());
        }
        if (depth <= 0 || !Surface.isHarmless(object.getClass()) && !(object instanceof Iterable)
                || Proxy.isProxyClass(object.getClass())) {
            return View.UNREAD;
        }
        View[] byDepth = seen.computeIfAbsent(object, absent -> new View[FULL_DEPTH + 1]);
        if (byDepth[depth] == null) {
            byDepth[depth] = look(object, depth);
            if (isUsedUpByLooking(object)) {
                Arrays.fill(byDepth, byDepth[depth]);
            }
        }
        return byDepth[depth];
    }

    private View look(Object object, int depth) {
        if (object instanceof Map.Entry<?, ?> entry) {
            View view = new View("an entry");
            view.parts.put("getKey()", view(read(entry::getKey), depth - 1));
            view.parts.put("getValue()", view(read(entry::getValue), depth - 1));
            return view;
        }
        if (object instanceof Optional<?> optional) {
            return elements(optional.stream(), depth);
        }
        if (object instanceof Collection || object instanceof Map || object.getClass().isArray()
                || isUsedUpByLooking(object)) {
            return elements(object, depth);
        }
        View view = object instanceof Iterable ? elements(object, depth - OBJECT_COST + 1) : new View("an object");
        try {
            if (view != View.UNREAD) {
                addParts(view, object, Observers.of(object.getClass()), depth - OBJECT_COST);
            }
            return view;
        } catch (LinkageError | TypeNotPresentException missing) {
            return View.UNREAD;
        }
    }

    private void addParts(View view, Object object, Observers observers, int depth) {
        if (observers.definesText) {
            Object text = read(object::toString);
            // The order of a hash table shows in the text of whatever holds it.
            view.parts.put("toString()", view(text instanceof String whole && Heap.holdsHashTable(object)
                    ? sortedCharacters(whole) : text, 0));
        }
        if (observers.definesEquals) {
            view.equatable = object;
            view.parts.put("hashCode()", view(read(object::hashCode), 0));
        }
        if (object instanceof Comparator<?> order) {
            view.parts.put("compare(1, 2)", view(read(() -> compareOneAndTwo(order)), 0));
        }
        for (Field field : observers.fields) {
            view.parts.put(field.getName(), view(read(() -> field.get(object)), depth));
        }
        observers.getters.forEach((name, getter) ->
                view.parts.put(name, view(read(() -> getter.call(object, new Object[0])), depth + 1)));
        for (Member lookup : observers.lookups.values()) {
            for (Object key : lookup.parameters.get(0).raw == int.class ? List.of(0, 1) : keys) {
                view.parts.put(lookup.name + "(" + Script.literal(key) + ")",
                        view(read(() -> lookup.call(object, new Object[] {key})), depth));
            }
        }
    }

    private View elements(Object container, int depth) {
        List<Object> elements = new ArrayList<>();
        Object read = read(() -> {
            for (Iterator<?> rest = iterator(container); elements.size() < MOST_ELEMENTS && rest.hasNext();) {
                elements.add(rest.next());
            }
            return container instanceof Collection<?> all ? (Object) all.size()
                    : container instanceof Map<?, ?> map ? (Object) map.size() : null;
        });
        if (read instanceof Failure failure) {
            return failure.view == View.UNREAD ? View.UNREAD : new View("elements whose reading " + failure.view.label);
        }
        View view = new View("elements");
        if (read != null) {
            view.parts.put("size()", view(read, 0));
        }
        view.ordered = elements.size() < 2 || container instanceof List || container instanceof SortedSet
                || container instanceof SortedMap || !Heap.wrapsHashTable(container);
        if (!view.ordered && elements.size() == MOST_ELEMENTS) {
            return View.UNREAD;
        }
        for (Object element : elements) {
            view.elements.add(view(element, depth - 1));
        }
        return view;
    }

    private Object read(Reading reading) {
        if (++calls > MOST_CALLS) {
            return new Failure(View.UNREAD);
        }
        Object result;
        Leash.hold(STEPS_A_CALL);
        try {
            result = reading.read();
        } catch (Throwable thrown) {
            boolean unread = Member.isMishap(thrown) || thrown instanceof IllegalAccessException;
            result = new Failure(unread ? View.UNREAD : new View("throws " + thrown.getClass().getName()));
        }
        return Leash.release() ? new Failure(View.UNREAD) : result;
    }

    private static boolean isUsedUpByLooking(Object object) {
        return object instanceof Iterator || object instanceof Enumeration || object instanceof BaseStream;
    }

    private static Iterator<?> iterator(Object container) {
        if (container.getClass().isArray()) {
            List<Object> elements = new ArrayList<>();
            for (int i = 0; i < Math.min(Array.getLength(container), MOST_ELEMENTS); i++) {
                elements.add(Array.get(container, i));
            }
            return elements.iterator();
        }
        return container instanceof Map<?, ?> map ? map.entrySet().stream().limit(MOST_ELEMENTS).map(Viewer::copy).iterator()
                : container instanceof Iterator<?> iterator ? iterator
                : container instanceof Iterable<?> iterable ? iterable.iterator()
                : container instanceof BaseStream<?, ?> stream ? stream.iterator()
                : ((Enumeration<?>) container).asIterator();
    }

    /** Some maps use one entry object for all their entries. */
    private static Object copy(Map.Entry<?, ?> entry) {
        return new java.util.AbstractMap.SimpleImmutableEntry<Object, Object>(entry);
    }

    @SuppressWarnings("unchecked")
    private static int compareOneAndTwo(Comparator<?> order) {
        return Integer.signum(((Comparator<Object>) order).compare(1, 2));
    }

    private static String sortedCharacters(String text) {
        char[] characters = text.toCharArray();
        Arrays.sort(characters);
        return new String(characters);
    }
}
