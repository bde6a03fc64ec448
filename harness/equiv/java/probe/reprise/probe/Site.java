package reprise.probe;

import java.util.Arrays;

/** A place in the bytecode where the flow of control divides, and what the present trace saw there. */
public final class Site {
    /** When a conditional jump is taken. */
    public enum Test { EQUAL, UNEQUAL, LESS, NOT_LESS, GREATER, NOT_GREATER }

    static Site[] all = new Site[1 << 14];
    private static int count;

    /** The class, name and descriptor of its method, with spaces between. */
    public final String method;

    /** How many sites come before it in the method. */
    public final int ordinal;

    public final boolean inJdk;

    /** A bit for each way out that was taken. For a jump, 0 is to fall through. */
    public long taken;

    /** How often a jump fell through, and how often it was taken. */
    public int fell;
    public int jumped;

    /** The unequal operands that came nearest to each other, the first such operands, and their gap. */
    public long nearLeft;
    public long nearRight;
    public long firstLeft;
    public long firstRight;
    public double gap;

    /** Whether the operands are the bits of floating-point numbers. */
    public boolean isReal;

    /** For the caller's own records. */
    public final int id;

    Test test;

    /** A switch's keys in order, and the way out for each. Its default is way 0. */
    int[] keys;
    int[] ways;

    private Site(String method, int ordinal, boolean inJdk) {
        this.method = method;
        this.ordinal = ordinal;
        this.inJdk = inJdk;
        id = count++;
        if (id == all.length) {
            all = Arrays.copyOf(all, 2 * id);
        }
        all[id] = this;
    }

    public static synchronized int ofJump(String method, int ordinal, boolean inJdk, Test test) {
        Site site = new Site(method, ordinal, inJdk);
        site.test = test;
        return site.id;
    }

    public static synchronized int ofSwitch(String method, int ordinal, boolean inJdk, int[] keys, int[] ways) {
        Site site = new Site(method, ordinal, inJdk);
        site.keys = keys;
        site.ways = ways;
        return site.id;
    }

    public boolean isJump() {
        return keys == null;
    }
}
