package reprise.equiv;

import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.List;

/**
 * The SBES paper's distance between two objects: a sum over their fields, private ones too. The
 * weights, and the fields that do not count, are those of the authors' tool.
 */
final class FieldDistance {
    private static final double ONE_IS_NULL = 1_000_000;
    private static final double ONE_IS_NAN = 2_000;
    private static final double OTHER_CLASS = 1_000;
    private static final double SPARE_CELL = 5;
    private static final int MOST_OBJECTS = 500;
    private static final int LONGEST_TEXT = 200;

    private static final ClassValue<Field[]> FIELDS = new ClassValue<>() {
        @Override
        protected Field[] computeValue(Class<?> type) {
            List<Field> fields = new ArrayList<>();
            for (Class<?> owner = type; owner != null; owner = owner.getSuperclass()) {
                for (Field field : owner.getDeclaredFields()) {
                    if (!Modifier.isStatic(field.getModifiers()) && !isBookkeeping(field) && Agent.open(field)) {
                        fields.add(field);
                    }
                }
            }
            return fields.toArray(new Field[0]);
        }
    };

    private final Machine machine;

    /** The pairs of objects that have been met, one after the other. Identity hashes are all equal here. */
    private final Object[] met = new Object[2 * MOST_OBJECTS];
    private int count;

    FieldDistance(Machine machine) {
        this.machine = machine;
    }

    double between(Object expected, Object actual) throws IllegalAccessException {
        count = 0;
        double sum = meet(expected, actual);
        for (int next = 0; next < count; next += 2) {
            sum += met[next].getClass().isArray() ? cells(met[next], met[next + 1]) : fields(met[next], met[next + 1]);
        }
        return sum;
    }

    /** The distance of two plain values. Two objects wait for their turn. */
    private double meet(Object a, Object b) {
        if (a == b) {
            return 0;
        }
        machine.work++;
        if (a == null || b == null) {
            // A view that is made on demand is no difference.
            return (a == null ? b : a).getClass().isAnonymousClass() ? 0 : ONE_IS_NULL;
        } else if (a.getClass() != b.getClass()) {
            return OTHER_CLASS;
        } else if (a instanceof String text) {
            return edits(text, (String) b);
        } else if (a instanceof Character letter) {
            return Math.abs(letter - (Character) b);
        } else if (a instanceof Boolean || a instanceof Enum || a instanceof Class) {
            return a.equals(b) ? 0 : 1;
        } else if (a instanceof Number number && a.getClass().getPackageName().equals("java.lang")) {
            double gap = Math.abs(number.doubleValue() - ((Number) b).doubleValue());
            return a.equals(b) ? 0 : Double.isNaN(gap) ? ONE_IS_NAN : a instanceof Long ? Math.max(gap, 1) : gap;
        }
        boolean isKnown = count == met.length || a instanceof Proxy;
        for (int i = 0; i < count && !isKnown; i += 2) {
            isKnown = met[i] == a && met[i + 1] == b;
        }
        if (!isKnown) {
            met[count++] = a;
            met[count++] = b;
        }
        return 0;
    }

    private double fields(Object a, Object b) throws IllegalAccessException {
        double sum = 0;
        for (Field field : FIELDS.get(a.getClass())) {
            sum += meet(field.get(a), field.get(b));
        }
        return sum;
    }

    /** Spare capacity, which holds only nulls, is no difference. */
    private double cells(Object a, Object b) {
        int shared = Math.min(Array.getLength(a), Array.getLength(b));
        double sum = 0;
        for (int i = 0; i < shared; i++) {
            sum += a instanceof Object[] objects ? meet(objects[i], ((Object[]) b)[i]) : meet(Array.get(a, i), Array.get(b, i));
        }
        Object longer = Array.getLength(a) > shared ? a : b;
        for (int i = shared; i < Array.getLength(longer); i++) {
            if (!(longer instanceof Object[] objects) || objects[i] != null) {
                return sum + SPARE_CELL * (Array.getLength(longer) - shared);
            }
        }
        return sum;
    }

    /** Levenshtein's distance. */
    private static int edits(String a, String b) {
        if (a.equals(b) || a.length() + b.length() > LONGEST_TEXT) {
            return a.equals(b) ? 0 : Math.max(a.length(), b.length());
        }
        int[] row = new int[b.length() + 1];
        for (int j = 0; j < row.length; j++) {
            row[j] = j;
        }
        for (int i = 0; i < a.length(); i++) {
            int diagonal = row[0]++;
            for (int j = 1; j < row.length; j++) {
                int replaced = diagonal + (a.charAt(i) == b.charAt(j - 1) ? 0 : 1);
                diagonal = row[j];
                row[j] = Math.min(replaced, 1 + Math.min(row[j], row[j - 1]));
            }
        }
        return row[b.length()];
    }

    private static boolean isBookkeeping(Field field) {
        String name = field.getName();
        return field.getType() == int.class
                && (name.contains("modCount") || name.startsWith("expected") || name.equals("hashSeed") || name.equals("threshold"));
    }
}
