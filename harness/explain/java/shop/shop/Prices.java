package shop;

/** Needs {@link Taxes} to initialise, and the reverse: two threads that load them deadlock. */
final class Prices {
    private static final int LOWEST = slowly(10) + Taxes.rate();

    private Prices() {}

    static int lowest() {
        return LOWEST;
    }

    private static int slowly(int value) {
        try {
            Thread.sleep(200);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        return value;
    }
}
