package reprise.judge;

import java.util.List;
import java.util.SplittableRandom;

/** The fuzzer's bytes, read as choices. Zero is the simplest choice, and zeros follow the end. */
final class Tape {
    static final int LENGTH = 512;

    private final byte[] bytes;
    private int position;
    private long digest;

    Tape(byte[] bytes) {
        this.bytes = bytes;
    }

    static byte[] random(long seed) {
        byte[] bytes = new byte[LENGTH];
        new SplittableRandom(seed).nextBytes(bytes);
        return bytes;
    }

    int next() {
        int value = position < bytes.length ? bytes[position] & 0xff : 0;
        position++;
        return value;
    }

    int below(int bound) {
        int choice = (bound <= 64 ? next() : next() | next() << 8) % bound;
        digest = Heap.mix(digest, choice);
        return choice;
    }

    boolean oneIn(int odds) {
        boolean choice = next() % odds == odds - 1;
        digest = Heap.mix(digest, choice ? 1 : 0);
        return choice;
    }

    /** A signed number as it stands in the bytes, where Jazzer can put what the code compares with. */
    long raw(int size) {
        long value = 0;
        for (int i = 0; i < size; i++) {
            value |= (long) next() << 8 * i;
        }
        digest = Heap.mix(digest, value);
        int spare = Long.SIZE - 8 * size;
        return value << spare >> spare;
    }

    <T> T among(List<T> choices) {
        return choices.get(below(choices.size()));
    }

    /** Like {@link #among}, but favours the first. */
    <T> T amongFirst(List<T> choices) {
        return choices.get(below(oneIn(2) ? choices.size() : Math.min(choices.size(), 8)));
    }

    char among(String choices) {
        return choices.charAt(below(choices.length()));
    }

    int position() {
        return position;
    }

    /** Equal for tapes that have made the same choices. */
    long digest() {
        return digest;
    }
}
