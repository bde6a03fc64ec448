package shop;

/** The other half of the cycle that {@link Prices} describes. */
final class Taxes {
    private static final int RATE = slowly(2) + Prices.lowest();

    private Taxes() {}

    static int rate() {
        return RATE;
    }

    // Calling the one in Prices would start to initialise that class too early.
    private static int slowly(int value) {
        java.util.concurrent.locks.LockSupport.parkNanos(100_000_000L);
        return value;
    }
}
