package reprise.equiv;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import reprise.observe.Snapshot;
import reprise.probe.Probes;
import reprise.probe.Site;

/** What the traces of one kind of code have shown so far, and whether another shows anything new. */
final class Coverage {
    /**
     * One traced run. For each site: the ways out that it took, in the library also roughly how often
     * it took them, and the order of magnitude of the gap between its operands.
     */
    record Trail(Site[] sites, long[] marks, byte[] gaps) { }

    /** The site of this number in a method, with a bit for each way out that was taken. */
    record Reached(String owner, String method, String descriptor, int ordinal, long ways) { }

    /** A jump's marks are its two ways, and then five classes of counts for each. */
    private static final long WAYS = 3;
    private static final int COUNTS = 5;
    private static final int MOST_COMPARISONS = 48;
    private static final int LONGEST_TEXT = 100;

    /** How many ways out of the library's sites have been taken. */
    int ways;

    private final boolean jdkIsLibrary;
    private final boolean counts;
    private final List<Site> sites = new ArrayList<>();
    private long[] seen = new long[0];
    private byte[] leastGap = new byte[0];

    /** With {@code counts}, how often a branch of the library is taken matters too. */
    Coverage(boolean jdkIsLibrary, boolean counts) {
        this.jdkIsLibrary = jdkIsLibrary;
        this.counts = counts;
    }

    /** Whether the present trace has anything new. */
    boolean hasNews() {
        for (int i = 0; i < Probes.visited; i++) {
            Site site = Probes.VISITED[i];
            if (isNews(site, marks(site), gap(site))) {
                return true;
            }
        }
        return false;
    }

    Trail trail() {
        Trail trail = new Trail(Arrays.copyOf(Probes.VISITED, Probes.visited), new long[Probes.visited], new byte[Probes.visited]);
        for (int i = 0; i < trail.sites.length; i++) {
            trail.marks[i] = marks(trail.sites[i]);
            trail.gaps[i] = gap(trail.sites[i]);
        }
        return trail;
    }

    /** Whether the present trace is as an earlier one. */
    boolean repeats(Trail earlier) {
        Trail now = trail();
        return Arrays.equals(now.sites, earlier.sites) && Arrays.equals(now.marks, earlier.marks) && Arrays.equals(now.gaps, earlier.gaps);
    }

    /**
     * Adds what the present trace shares with an earlier one of the same code, and says whether any
     * of it is new. What only one has comes from loading classes and filling caches.
     */
    boolean add(Trail earlier) {
        boolean news = false;
        for (int i = 0; i < earlier.sites.length; i++) {
            Site site = earlier.sites[i];
            long marks = site.taken == 0 ? 0 : earlier.marks[i] & marks(site);
            byte gap = gap(site) == earlier.gaps[i] ? earlier.gaps[i] : Byte.MAX_VALUE;
            if (marks != 0 && isNews(site, marks, gap)) {
                news = true;
                if (site.id >= seen.length) {
                    seen = Arrays.copyOf(seen, 2 * site.id + 1);
                    leastGap = Arrays.copyOf(leastGap, seen.length);
                }
                if (seen[site.id] == 0) {
                    sites.add(site);
                    leastGap[site.id] = gap;
                }
                ways += inLibrary(site) ? Long.bitCount(marks & ~seen[site.id] & (site.isJump() ? WAYS : -1)) : 0;
                seen[site.id] |= marks;
                leastGap[site.id] = (byte) Math.min(gap, leastGap[site.id]);
            }
        }
        return news;
    }

    /** A hash of the ways that the present trace took through the library, whatever their order. */
    long path() {
        long hash = 0;
        for (int i = 0; i < Probes.visited; i++) {
            Site site = Probes.VISITED[i];
            hash += inLibrary(site) ? Snapshot.mix(site.id, site.taken) : 0;
        }
        return hash;
    }

    /** The operands of the present trace's comparisons. Those that have never gone the other way come first. */
    void comparisons(Clues clues) {
        Arrays.stream(Probes.VISITED, 0, Probes.visited)
                .filter(site -> site.isJump() && site.gap > 0 && (isOpen(site) || inLibrary(site)))
                .sorted(Comparator.comparingInt(site -> (isOpen(site) ? 0 : 2) + (inLibrary(site) ? 0 : 1)))
                .limit(MOST_COMPARISONS).forEach(site -> {
                    clues.numbers.add(new Clues.Numbers(site.isReal, site.nearLeft, site.nearRight));
                    clues.numbers.add(new Clues.Numbers(site.isReal, site.firstLeft, site.firstRight));
                });
        for (int i = 0; i < Probes.texts; i += 2) {
            if (Probes.TEXTS[i].length() + Probes.TEXTS[i + 1].length() <= LONGEST_TEXT) {
                clues.texts.add(new Clues.Texts(Probes.TEXTS[i], Probes.TEXTS[i + 1]));
            }
        }
    }

    /** Each site of the library that was reached, with the ways out that were taken. */
    List<Reached> reached() {
        return sites.stream().filter(this::inLibrary).map(site -> {
            String[] place = site.method.split(" ");
            return new Reached(place[0].replace('/', '.'), place[1], place[2], site.ordinal,
                    site.isJump() ? seen[site.id] & WAYS : seen[site.id]);
        }).toList();
    }

    private boolean inLibrary(Site site) {
        return jdkIsLibrary || !site.inJdk;
    }

    private boolean isOpen(Site site) {
        return site.id >= seen.length || (seen[site.id] & WAYS) != WAYS;
    }

    private boolean isNews(Site site, long marks, byte gap) {
        return site.id >= seen.length || (marks & ~seen[site.id]) != 0 || gap < leastGap[site.id] && isOpen(site);
    }

    private long marks(Site site) {
        return counts && site.isJump() && inLibrary(site)
                ? site.taken | count(site.fell) << 2 | count(site.jumped) << 2 + COUNTS : site.taken;
    }

    /** A bit for 1, 2, 3, up to 7, or more times. */
    private static long count(int times) {
        return times == 0 ? 0 : 1L << (times <= 3 ? times - 1 : times <= 7 ? 3 : 4);
    }

    private byte gap(Site site) {
        return counts && site.gap > 0 && inLibrary(site) ? (byte) Math.max(-64, Math.min(64, Math.getExponent(site.gap))) : Byte.MAX_VALUE;
    }
}
