package reprise.observe;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Records a snapshot part by part, to say in words where two of them differ. */
public final class Trace implements Snapshot.Listener {
    private static final int MOST_CHARACTERS = 120;

    private final Deque<String> paths = new ArrayDeque<>();
    private final Map<String, List<String>> leaves = new LinkedHashMap<>();

    /** Names the object whose snapshot comes next. */
    public void root(String name) {
        paths.clear();
        paths.push(name);
    }

    @Override
    public void enter(Observer observer, Object probeOrIndex) {
        String step = observer != null ? observer.label(probeOrIndex)
                : probeOrIndex.equals(-1) ? "[any]" : "[" + probeOrIndex + "]";
        paths.push(paths.peek() + step);
    }

    @Override
    public void leaf(Object value, long hash) {
        List<String> values = leaves.computeIfAbsent(paths.peek(), path -> new ArrayList<>());
        values.add(show(value));
        values.sort(null);
    }

    @Override
    public void leave(long hash) {
        paths.pop();
    }

    /** The first part that differs, as {path, ours, theirs}; null if there is none. */
    public String[] difference(Trace other) {
        List<String> all = new ArrayList<>(leaves.keySet());
        all.addAll(other.leaves.keySet());
        for (String path : all) {
            String ours = String.join(", ", leaves.getOrDefault(path, List.of("absent")));
            String theirs = String.join(", ", other.leaves.getOrDefault(path, List.of("absent")));
            if (!ours.equals(theirs)) {
                return new String[] {path, ours, theirs};
            }
        }
        return null;
    }

    /** A value as a person would write it, cut short. */
    public static String show(Object value) {
        String text;
        try {
            if (value instanceof String) {
                text = '"' + (String) value + '"';
            } else if (value instanceof Class) {
                text = ((Class<?>) value).getName();
            } else if (value != null && value.getClass().isArray()) {
                text = Arrays.deepToString(new Object[] {value});
                text = text.substring(1, text.length() - 1);
            } else {
                text = String.valueOf(value).replaceAll("(?:\\w+\\.)+([\\w$]+)@\\p{XDigit}+", "a $1");
            }
        } catch (RuntimeException | StackOverflowError | OutOfMemoryError e) {
            text = "a " + value.getClass().getSimpleName();
        }
        return text.length() > MOST_CHARACTERS ? text.substring(0, MOST_CHARACTERS) + "..." : text;
    }
}
