import java.util.function.IntSupplier;
import java.util.function.IntUnaryOperator;

/** Methods for which javac makes up lambdas, classes and fields. No test needs what is counted. */
final class Mixed {
    enum Colour { RED, BLUE }

    private final IntSupplier early = () -> base();
    private final int start;
    private int count;

    Mixed() {
        count += 1;
        start = 10;
    }

    private static int base() {
        return 100;
    }

    int lambda(int x) {
        IntUnaryOperator twice = y -> {
            count += 2;
            return 2 * y;
        };
        return twice.applyAsInt(x);
    }

    int lambda(long x) {
        IntUnaryOperator thrice = y -> {
            count += 3;
            return 3 * y;
        };
        return thrice.applyAsInt((int) x);
    }

    int first() {
        return new IntSupplier() {
            @Override
            public int getAsInt() {
                count += 4;
                return 1;
            }
        }.getAsInt();
    }

    int second() {
        count += 5;
        return new IntSupplier() {
            @Override
            public int getAsInt() {
                return 2;
            }
        }.getAsInt();
    }

    int code(Colour colour) {
        count += 6;
        return switch (colour) {
            case RED -> 1;
            case BLUE -> 2;
        };
    }

    int checked(int x) {
        count += 7;
        assert x > 0;
        return x;
    }

    int inner() {
        count += 8;
        return new Inner().sum();
    }

    private final class Inner {
        int sum() {
            count += 9;
            return start + early.getAsInt();
        }
    }

    void unused() {
        // padding
    }
}
