package reprise.probe;

/**
 * What instrumented code calls at its branches and comparisons. The JDK's own classes call it too,
 * so it uses none that is instrumented.
 */
public final class Probes {
    private static final int MOST_SITES = 1 << 14;
    private static final int MOST_TEXTS = 32;

    /** The sites of the present trace, in the order of their first visit. */
    public static final Site[] VISITED = new Site[MOST_SITES];
    public static int visited;

    /** The texts that it has compared, in pairs. */
    public static final String[] TEXTS = new String[MOST_TEXTS];
    public static int texts;

    /** The thread that is being traced, or null. */
    public static Thread traced;

    /** The operands of a wide comparison, which the jump after it sees only as a sign. */
    private static boolean isWide;
    private static boolean isReal;
    private static long wideLeft;
    private static long wideRight;

    private Probes() { }

    /** Forgets the present trace. */
    public static void clear() {
        for (int i = 0; i < visited; i++) {
            VISITED[i].taken = 0;
        }
        visited = 0;
        texts = 0;
        isWide = false;
    }

    public static void ints(int left, int right, int site) {
        if (traced != null) {
            compared(left, right, site);
        }
    }

    public static void references(Object left, Object right, int site) {
        if (traced != null) {
            identified(left == right, site);
        }
    }

    public static void choice(int key, int site) {
        if (traced != null) {
            chosen(key, site);
        }
    }

    /** Stands in for {@code lcmp}. */
    public static int longs(long left, long right) {
        if (traced != null) {
            widen(left, right, false);
        }
        return left < right ? -1 : left == right ? 0 : 1;
    }

    /** Stands in for {@code dcmpl} and {@code dcmpg}, which differ in what they give for NaN. */
    public static int doubles(double left, double right, int unordered) {
        if (traced != null) {
            widen(Double.doubleToRawLongBits(left), Double.doubleToRawLongBits(right), true);
        }
        return left < right ? -1 : left == right ? 0 : left > right ? 1 : unordered;
    }

    public static int floats(float left, float right, int unordered) {
        return doubles(left, right, unordered);
    }

    public static void texts(Object left, Object right) {
        if (traced == Thread.currentThread() && texts < MOST_TEXTS && left instanceof String a && right instanceof String b) {
            TEXTS[texts++] = a;
            TEXTS[texts++] = b;
        }
    }

    private static void widen(long left, long right, boolean real) {
        if (traced == Thread.currentThread()) {
            isWide = true;
            isReal = real;
            wideLeft = left;
            wideRight = right;
        }
    }

    private static void compared(int left, int right, int id) {
        Site site = visit(id);
        if (site == null) {
            return;
        }
        Site.Test test = site.test;
        leave(site, test == Site.Test.EQUAL ? left == right : test == Site.Test.UNEQUAL ? left != right
                : test == Site.Test.LESS ? left < right : test == Site.Test.NOT_LESS ? left >= right
                : test == Site.Test.GREATER ? left > right : left <= right);
        site.isReal = isWide && isReal;
        measure(site, isWide ? wideLeft : left, isWide ? wideRight : right);
        isWide = false;
    }

    private static void identified(boolean same, int id) {
        Site site = visit(id);
        if (site != null) {
            leave(site, same == (site.test == Site.Test.EQUAL));
        }
    }

    private static void chosen(int key, int id) {
        Site site = visit(id);
        if (site == null) {
            return;
        }
        int way = 0;
        for (int i = 0; i < site.keys.length && site.keys[i] <= key; i++) {
            way = site.keys[i] == key ? site.ways[i] : 0;
        }
        site.taken |= 1L << way;
    }

    private static Site visit(int id) {
        Site site = Site.all[id];
        if (traced != Thread.currentThread() || site.taken == 0 && visited == MOST_SITES) {
            return null;
        }
        if (site.taken == 0) {
            VISITED[visited++] = site;
            site.fell = 0;
            site.jumped = 0;
            site.gap = 0;
        }
        return site;
    }

    private static void leave(Site site, boolean jumps) {
        if (jumps) {
            site.taken |= 2;
            site.jumped++;
        } else {
            site.taken |= 1;
            site.fell++;
        }
    }

    private static void measure(Site site, long left, long right) {
        double gap = site.isReal ? Double.longBitsToDouble(left) - Double.longBitsToDouble(right) : (double) left - right;
        gap = gap < 0 ? -gap : gap;
        if (gap > 0 && (site.gap == 0 || gap < site.gap)) {
            if (site.gap == 0) {
                site.firstLeft = left;
                site.firstRight = right;
            }
            site.gap = gap;
            site.nearLeft = left;
            site.nearRight = right;
        }
    }
}
