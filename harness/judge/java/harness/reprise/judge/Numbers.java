package reprise.judge;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;

/** The numbers of one input: small, extreme, from the code, or related to earlier ones. */
final class Numbers {
    private static final List<Double> ODD_REALS = List.of(0.0, -0.0, Double.NaN, Double.POSITIVE_INFINITY,
            Double.NEGATIVE_INFINITY, Double.MAX_VALUE, -Double.MAX_VALUE, Double.MIN_VALUE, Double.MIN_NORMAL,
            (double) Float.MAX_VALUE, (double) Float.MIN_VALUE, Math.nextDown(0.5), Math.nextUp(1.0));

    private final Tape tape;
    private final List<Long> constants;
    private final List<Long> earlier = new ArrayList<>();
    /** Calls with several numbers, such as a date's constructor, only succeed if all are modest. */
    private final boolean modest;

    Numbers(Tape tape, List<Long> constants) {
        this.tape = tape;
        this.constants = constants;
        this.modest = !tape.oneIn(2);
    }

    void remember(long number) {
        earlier.add(number);
    }

    /** A number that fits into {@code size} bytes. */
    long whole(int size) {
        int spare = Long.SIZE - 8 * size;
        long number = draw(size) << spare >> spare;
        remember(number);
        return number;
    }

    private long draw(int size) {
        long largest = Long.MAX_VALUE >> Long.SIZE - 8 * size;
        return switch (tape.below(modest && !tape.oneIn(8) ? 7 : 16)) {
            case 0, 1 -> tape.below(4);
            case 2 -> 1 + tape.below(12);
            case 3 -> tape.below(8) - 3;
            case 4 -> tape.below(64);
            case 5, 6 -> earlier.isEmpty() ? 1 : tape.among(earlier) + nudge();
            case 7 -> earlier.isEmpty() ? -1 : -tape.among(earlier);
            case 8 -> constants.isEmpty() ? 0 : tape.amongFirst(constants) + nudge();
            case 9, 10 -> (tape.oneIn(2) ? ~largest : largest) + nudge();
            case 11 -> sign() * (1L << 8 * (1 + tape.below(size)) - tape.below(2)) + nudge();
            case 12 -> sign() * (1L << tape.below(8 * size)) + nudge();
            case 13 -> sign() * (long) Math.pow(10, tape.below(size * 5 / 2)) + nudge();
            case 14 -> tape.raw(1 + tape.below(size));
            default -> tape.raw(size);
        };
    }

    double real() {
        return switch (tape.below(8)) {
            case 0, 1 -> whole(Integer.BYTES);
            case 2 -> whole(Long.BYTES);
            case 3 -> whole(Short.BYTES) / 2.0;
            case 4 -> whole(Integer.BYTES) * Math.pow(10, tape.below(40) - 20);
            case 5, 6 -> tape.among(ODD_REALS);
            default -> Double.longBitsToDouble(tape.raw(Long.BYTES));
        };
    }

    BigInteger big() {
        BigInteger number = BigInteger.valueOf(whole(Long.BYTES));
        return tape.oneIn(4) ? number.shiftLeft(tape.below(130)).add(BigInteger.valueOf(nudge())) : number;
    }

    BigDecimal decimal() {
        return new BigDecimal(big(), tape.oneIn(4) ? tape.below(64) - 32 : tape.below(4));
    }

    private long nudge() {
        return tape.oneIn(3) ? sign() : 0;
    }

    private long sign() {
        return tape.oneIn(2) ? -1 : 1;
    }
}
