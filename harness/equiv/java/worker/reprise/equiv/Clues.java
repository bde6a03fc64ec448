package reprise.equiv;

import java.util.LinkedHashSet;
import java.util.Set;

/** What a run has shown that helps to vary its scenario. */
final class Clues {
    /** The operands of a comparison: integers, or the bits of floating-point numbers. */
    record Numbers(boolean isReal, long left, long right) { }

    record Texts(String left, String right) { }

    final Set<Numbers> numbers = new LinkedHashSet<>();

    final Set<Texts> texts = new LinkedHashSet<>();

    /** How its objects print. A parser is likely to take such texts. */
    final Set<String> printed = new LinkedHashSet<>();
}
