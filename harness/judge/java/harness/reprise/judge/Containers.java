package reprise.judge;

import java.lang.reflect.Array;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.Enumeration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.LinkedList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Stream;

/** The JDK's containers, made from a list of elements. A map takes keys and values by turns. */
final class Containers {
    record Kind(String name, Class<?> type, Function<List<Object>, Object> maker) {}

    private static final List<Kind> KINDS = List.of(
            new Kind("arrayList", ArrayList.class, ArrayList::new),
            new Kind("linkedList", LinkedList.class, LinkedList::new),
            new Kind("Arrays.asList", List.class, all -> Arrays.asList(all.toArray())),
            new Kind("unmodifiableList", List.class, Collections::unmodifiableList),
            new Kind("arrayDeque", ArrayDeque.class, ArrayDeque::new),
            new Kind("hashSet", HashSet.class, HashSet::new),
            new Kind("linkedHashSet", LinkedHashSet.class, LinkedHashSet::new),
            new Kind("treeSet", TreeSet.class, TreeSet::new),
            new Kind("descendingSet", TreeSet.class, all -> fill(new TreeSet<>(Collections.reverseOrder()), all)),
            new Kind("plainIterable", Iterable.class, all -> (Iterable<Object>) all::iterator),
            new Kind("iterator", Iterator.class, List::iterator),
            new Kind("enumeration", Enumeration.class, Collections::enumeration),
            new Kind("Stream.of", Stream.class, List::stream),
            new Kind("hashMap", HashMap.class, all -> fill(new HashMap<>(), all)),
            new Kind("linkedHashMap", LinkedHashMap.class, all -> fill(new LinkedHashMap<>(), all)),
            new Kind("treeMap", TreeMap.class, all -> fill(new TreeMap<>(), all)),
            new Kind("descendingMap", TreeMap.class, all -> fill(new TreeMap<>(Collections.reverseOrder()), all)));
    private static final Map<Class<?>, List<Kind>> BY_TYPE = new HashMap<>();

    private Containers() {}

    static List<Kind> kinds(Class<?> wanted) {
        return BY_TYPE.computeIfAbsent(wanted, absent -> wanted.isArray()
                ? List.of(new Kind("array", wanted, all -> array(wanted.getComponentType(), all)))
                : KINDS.stream().filter(kind -> wanted.isAssignableFrom(kind.type)).toList());
    }

    private static Object array(Class<?> component, List<Object> elements) {
        Object array = Array.newInstance(component, elements.size());
        for (int i = 0; i < elements.size(); i++) {
            Array.set(array, i, elements.get(i));
        }
        return array;
    }

    private static Object fill(Collection<Object> collection, List<Object> elements) {
        collection.addAll(elements);
        return collection;
    }

    private static Object fill(Map<Object, Object> map, List<Object> elements) {
        for (int i = 0; i < elements.size(); i += 2) {
            map.put(elements.get(i), elements.get(i + 1));
        }
        return map;
    }
}
