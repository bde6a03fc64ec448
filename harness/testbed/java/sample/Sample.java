import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/** Common constructs of Java, for which javac loads classes of its own. See {@code start_up.rs}. */
public class Sample<T extends Comparable<? super T>> implements Supplier<List<T>> {
    private enum Size { SMALL, LARGE }

    private static final long[] LIMITS = {1L << 8, 2 * 1024 + 1};

    private final List<T> items = new ArrayList<>();

    @Override
    public List<T> get() {
        items.sort((first, second) -> first.compareTo(second));
        items.forEach(String::valueOf);
        return items;
    }

    @Deprecated
    @SuppressWarnings("unchecked")
    public synchronized String describe(Object... values) {
        for (Object value : values) {
            try (java.io.StringReader reader = new java.io.StringReader("value " + value)) {
                assert reader.ready();
                items.add(value instanceof Comparable ? (T) value : null);
            } catch (java.io.IOException | IllegalStateException e) {
                throw new AssertionError(e);
            } finally {
                LIMITS[0]++;
            }
        }
        switch (items.size() > LIMITS[1] * 0.5 ? Size.LARGE : Size.SMALL) {
            case SMALL:
                return "small";
            default:
                return new Object() {
                    @Override
                    public String toString() {
                        return items.toString();
                    }
                }.toString();
        }
    }
}
