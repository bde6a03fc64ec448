public class Hazards {
    static int calls;
    static int base;
    private static int[] squares;
    final int weight;

    static {
        base = 10;
    }

    Hazards() {
        weight = 2;
    }

    static int count() {
        calls++;
        return calls;
    }

    static int square(int n) {
        if (squares == null) {
            squares = new int[] {0, 1, 0};
            squares[2] = 4;
        }
        return squares[n];
    }

    static int halvings(int n) {
        int steps = 0;
        while (n > 1) {
            n /= 2;
            steps++;
        }
        return steps;
    }

    static int exitsUnlessReady() {
        boolean ready = false;
        ready = true;
        if (!ready) System.exit(3);
        return Scale.weigh(new Hazards());
    }

    static void waitsUnlessReleased(java.util.concurrent.Semaphore gate) {
        gate.release();
    }
}
