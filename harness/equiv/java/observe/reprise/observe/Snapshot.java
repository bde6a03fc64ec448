package reprise.observe;

import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Enumeration;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.Spliterator;
import java.util.Spliterators;
import java.util.stream.BaseStream;

/**
 * Reduces what a caller can see of an object to 64 bits. Containers are iterated, and other
 * objects are read through their public observers, so counters and spare capacity do not show.
 */
public final class Snapshot {
    /** Hears each part of a snapshot, to measure or explain a difference. */
    public interface Listener {
        /** A part begins: what an observer shows for a probe or, with no observer, the element at an index. */
        void enter(Observer observer, Object probeOrIndex);

        void leaf(Object value, long hash);

        void leave(long hash);
    }

    /** How far an object is followed. Each step down is shallower, which ends every cycle. */
    private static final int SCALARS = 1;
    private static final int NEIGHBOURS = 2;
    private static final int LOOKUPS = 3;

    private static final int MOST_ELEMENTS = 512;
    private static final int OVERFLOW_COST = 5_000;
    private static final int MOST_NESTING = 6;
    private static final int MOST_READS = 20_000;
    private static final List<Object> PROBES = List.of(0, 1, 2, "a", "b", "c");

    /** Observer calls and elements read so far: the measure of work. */
    public long reads;

    /** The observer under way, for a watchdog to name. */
    public Observer running;

    /** Whether a container had more elements than are read. It may have no end. */
    public boolean truncated;

    /** Set when an observer overflows the stack. */
    public boolean overflowed;

    public Listener listener;

    private final Set<String> ignored = new HashSet<>();
    private final List<Object> probes = new ArrayList<>();
    private final Object[] seen = new Object[64];
    private final int[] seenLevel = new int[seen.length];
    private final long[] seenHash = new long[seen.length];
    private ClassValue<Shape> shapes;
    private int seenCount;
    private long readLimit;
    private boolean thorough;

    public Snapshot() {
        forgetShapes();
    }

    /** Names the observers not to use, in place of those named before. */
    public void ignore(Collection<String> keys) {
        Set<String> wanted = new HashSet<>(keys);
        if (!ignored.equals(wanted)) {
            ignored.clear();
            ignored.addAll(wanted);
            forgetShapes();
        }
    }

    /** Begins a look at unchanging objects. The scalars among the roots join the keys that are looked up. */
    public void begin(Object[] roots, boolean inDepth) {
        thorough = inDepth;
        seenCount = 0;
        truncated = false;
        readLimit = reads + MOST_READS;
        probes.clear();
        probes.addAll(PROBES);
        for (Object root : roots) {
            if ((root instanceof String || root instanceof Integer) && !probes.contains(root)) {
                probes.add(root);
            }
        }
    }

    /** The hash of one object. An iterator or a stream is used up. */
    public long of(Object value) {
        return walk(value, LOOKUPS, 0);
    }

    /** Whether the class of this object has an equals of its own that says more than a snapshot does. */
    public boolean definesEquals(Object value) {
        Shape shape = shapes.get(value.getClass());
        return shape.definesEquals && shape.kind != Shape.Kind.SCALAR;
    }

    /** Which of the roots this very object is, from 1; 0 for none of them and for a scalar. */
    public int alias(Object value, Object[] roots) {
        for (int i = 0; value != null && i < roots.length; i++) {
            if (roots[i] == value) {
                return Shape.isScalar(value.getClass()) ? 0 : i + 1;
            }
        }
        return 0;
    }

    /** The observers of an object. */
    public List<Observer> observers(Object value) {
        return List.of(shapes.get(value.getClass()).observers);
    }

    /** Calls an observer as a snapshot would. */
    public long read(Object value, Observer observer) {
        return read(value, observer, SCALARS, 0);
    }

    public static long mix(long hash, long value) {
        long mixed = (Long.rotateLeft(hash, 23) ^ value) * 0x9E3779B97F4A7C15L + 0x632BE59BD9B4E019L;
        return mixed ^ mixed >>> 29;
    }

    public static long hashText(CharSequence text) {
        long hash = 7;
        for (int i = 0; i < text.length(); i++) {
            hash = hash * 0x100000001B3L + text.charAt(i);
        }
        return mix(hash, text.length());
    }

    private void forgetShapes() {
        shapes = new ClassValue<>() {
            @Override
            protected Shape computeValue(Class<?> type) {
                return new Shape(type, ignored);
            }
        };
    }

    private long walk(Object value, int level, int nesting) {
        if (value == null) {
            return leaf(null, 1);
        } else if (value instanceof Integer) {
            return leaf(value, mix(2, (Integer) value));
        }
        Shape shape = shapes.get(value.getClass());
        if (shape.kind == Shape.Kind.SCALAR) {
            return leaf(value, scalar(value));
        } else if (level < SCALARS || nesting > MOST_NESTING || reads > readLimit) {
            return 3;
        }
        for (int i = 0; i < seenCount; i++) {
            if (seen[i] == value && seenLevel[i] == level) {
                return seenHash[i];
            }
        }
        long hash;
        boolean truncatedBefore = truncated;
        try {
            hash = mix(shape.tag, contents(value, shape, level, nesting + 1));
        } catch (RuntimeException | StackOverflowError | OutOfMemoryError | AssertionError | LinkageError e) {
            hash = leaf(e.getClass(), scalar(e.getClass()));
        }
        int next = thorough ? level - 1 : Math.min(level - 1, SCALARS);
        for (Observer observer : shape.observers) {
            // The size of what has no end would never come.
            if (truncated == truncatedBefore && wanted(shape, observer, level)) {
                hash = mix(hash, read(value, observer, observer.isField() ? Math.max(next, SCALARS) : next, nesting + 1));
            }
        }
        if (shape.kind == Shape.Kind.OBJECT && seenCount < seen.length) {
            seen[seenCount] = value;
            seenLevel[seenCount] = level;
            seenHash[seenCount++] = hash;
        }
        return hash;
    }

    private boolean wanted(Shape shape, Observer observer, int level) {
        if (observer.parameter != null) {
            return level == LOOKUPS;
        } else if (observer.isField() || Shape.isScalar(observer.type)) {
            return true;
        }
        return level >= NEIGHBOURS && (thorough || !shape.definesEquals);
    }

    private long read(Object value, Observer observer, int level, int nesting) {
        if (observer.parameter == null) {
            return readOnce(value, observer, null, level, nesting);
        }
        long hash = 0;
        for (int i = 0; i < probes.size(); i++) {
            if (observer.accepts(probes.get(i))) {
                hash = mix(hash, readOnce(value, observer, probes.get(i), level, nesting));
            }
        }
        return hash;
    }

    private long readOnce(Object value, Observer observer, Object probe, int level, int nesting) {
        if (listener != null) {
            listener.enter(observer, probe);
        }
        Observer outer = running;
        running = observer;
        Object shown = observer.read(value, probe);
        // Text takes longer to make than a getter takes to run, and an exception longer still.
        reads += shown instanceof String ? 1 + ((String) shown).length() / 2 : shown == StackOverflowError.class ? OVERFLOW_COST
                : shown instanceof Class ? 20 : 1;
        overflowed |= shown == StackOverflowError.class;
        long hash = walk(shown, level, nesting);
        running = outer;
        if (listener != null) {
            listener.leave(hash);
        }
        return hash;
    }

    private long contents(Object value, Shape shape, int level, int nesting) {
        switch (shape.kind) {
            case TEXT:
                return walk(value.toString(), level, nesting);
            case ARRAY:
                int length = Array.getLength(value);
                long hash = length;
                for (int i = 0; i < Math.min(length, MOST_ELEMENTS); i++) {
                    hash = mix(hash, element(i, Array.get(value, i), level, nesting));
                }
                return hash;
            case COLLECTION:
                Collection<?> collection = (Collection<?>) value;
                return mix(collection.size(), elements(collection.iterator(), shape.unordered, level, nesting));
            case MAP:
                Map<?, ?> map = (Map<?, ?>) value;
                return mix(map.size(), elements(map.entrySet().iterator(), shape.unordered, level, nesting));
            case ENTRY:
                Map.Entry<?, ?> entry = (Map.Entry<?, ?>) value;
                return mix(element(0, entry.getKey(), level, nesting), element(1, entry.getValue(), level, nesting));
            case CURSOR:
                return elements(iterator(value), shape.unordered, level, nesting);
            default:
                int next = shape.observers.length <= 1 ? level : thorough ? level - 1 : Math.min(level - 1, SCALARS);
                return value instanceof Iterable ? elements(((Iterable<?>) value).iterator(), false, next, nesting) : 0;
        }
    }

    private static Iterator<?> iterator(Object cursor) {
        if (cursor instanceof Iterator) {
            return (Iterator<?>) cursor;
        } else if (cursor instanceof Enumeration) {
            return ((Enumeration<?>) cursor).asIterator();
        } else if (cursor instanceof BaseStream) {
            return ((BaseStream<?, ?>) cursor).iterator();
        }
        return Spliterators.iterator((Spliterator<?>) cursor);
    }

    private long elements(Iterator<?> items, boolean unordered, int level, int nesting) {
        long hash = 0;
        for (int i = 0; i < MOST_ELEMENTS && items.hasNext(); i++) {
            truncated |= i == MOST_ELEMENTS - 1;
            Object item = items.next();
            if (unordered) {
                hash += mix(5, element(-1, item, level, nesting));
            } else {
                hash = mix(hash, element(i, item, level, nesting));
            }
        }
        return hash;
    }

    private long element(int index, Object item, int level, int nesting) {
        reads++;
        if (listener == null) {
            return walk(item, level, nesting);
        }
        listener.enter(null, index);
        long hash = walk(item, level, nesting);
        listener.leave(hash);
        return hash;
    }

    private long leaf(Object value, long hash) {
        if (listener != null) {
            listener.leaf(value, hash);
        }
        return hash;
    }

    private static long scalar(Object value) {
        if (value instanceof String) {
            return hashText((String) value);
        } else if (value instanceof Boolean) {
            return mix(4, value.hashCode());
        } else if (value instanceof Class) {
            return mix(6, ((Class<?>) value).getName().hashCode());
        }
        // The bits tell 0.0 from -0.0, and make NaN equal to itself.
        long bits = value instanceof Double || value instanceof Float
                ? Double.doubleToLongBits(((Number) value).doubleValue())
                : value instanceof Number ? ((Number) value).longValue()
                : value instanceof Enum ? ((Enum<?>) value).ordinal() : (Character) value;
        return mix(value.getClass().getName().hashCode(), bits);
    }
}
