package reprise.equiv;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import reprise.wire.Reply;

/** What a run has shown that helps to vary its scenario. */
final class Clues {
    /** The operands of a comparison: integers, or the bits of floating-point numbers. */
    record Numbers(boolean isReal, long left, long right) { }

    final Set<Numbers> numbers = new LinkedHashSet<>();

    /** Pairs that were compared. */
    final Set<List<String>> texts = new LinkedHashSet<>();

    /** How its objects print. A parser is likely to take such texts. */
    final Set<String> printed = new LinkedHashSet<>();

    void write(Reply reply) {
        reply.list(numbers, pair -> reply.flag(pair.isReal).wide(pair.left).wide(pair.right));
        reply.list(texts, pair -> reply.text(pair.get(0)).text(pair.get(1)));
        reply.list(printed, reply::text);
    }
}
