package reprise.equiv;

import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import reprise.observe.Observer;
import reprise.observe.Snapshot;

/** The scalars in a snapshot by their path, for the distance between two objects. */
final class Features implements Snapshot.Listener {
    private record Leaf(long hash, double number) { }

    private final Map<Long, Leaf> leaves = new HashMap<>();
    private long[] paths = new long[16];
    private int depth;

    @Override
    public void enter(Observer observer, Object probeOrIndex) {
        if (depth + 1 == paths.length) {
            paths = Arrays.copyOf(paths, 2 * paths.length);
        }
        long step = (observer == null ? 0 : observer.key.hashCode()) * 31L
                + (probeOrIndex == null ? 0 : probeOrIndex.hashCode());
        paths[depth + 1] = Snapshot.mix(paths[depth], step);
        depth++;
    }

    @Override
    public void leaf(Object value, long hash) {
        Leaf leaf = new Leaf(hash, value instanceof Number number ? number.doubleValue() : Double.NaN);
        // The elements of an unordered container share one path.
        leaves.merge(paths[depth], leaf, (a, b) -> new Leaf(a.hash + b.hash, a.number + b.number));
    }

    @Override
    public void leave(long hash) {
        depth--;
    }

    /** One for each part that differs, or that only one side has. If graded, near numbers count for less. */
    double distance(Features other, boolean graded) {
        double sum = 0;
        int shared = 0;
        for (Map.Entry<Long, Leaf> entry : leaves.entrySet()) {
            Leaf ours = entry.getValue();
            Leaf theirs = other.leaves.get(entry.getKey());
            if (theirs != null) {
                shared++;
                double gap = Math.abs(ours.number - theirs.number);
                sum += ours.hash == theirs.hash ? 0 : graded && gap > 0 && gap < 1e15 ? 0.5 + 0.5 * gap / (gap + 1) : 1;
            }
        }
        return sum + leaves.size() + other.leaves.size() - 2 * shared;
    }
}
