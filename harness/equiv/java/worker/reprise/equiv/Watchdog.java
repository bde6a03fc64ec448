package reprise.equiv;

import java.io.IOException;
import java.lang.management.ManagementFactory;
import reprise.observe.Observer;
import reprise.probe.Guard;
import reprise.probe.Hazard;
import reprise.wire.Channel;

/** Interrupts code that waits. Code that will not stop is named to Reprise, and the worker ends. */
final class Watchdog extends Thread {
    private static final long PERIOD_MILLIS = 20;
    private static final int MOST_PERIODS = 500;

    /** CPU time, so that a busy machine does not make a quick call look like a hang. */
    private static final long MOST_CPU_NANOS = 1_000_000_000L;

    private final Thread main = Thread.currentThread();
    private final Channel channel;
    private final Machine machine;
    private long tick = -1;
    private int stalled;
    private long cpuAtStall;

    Watchdog(Channel channel, Machine machine) throws ReflectiveOperationException {
        this.channel = channel;
        this.machine = machine;
        setDaemon(true);
        // Loads what the last words need, while there is memory for it.
        JsonWriter.write(new Reply.Halted(Hazard.HANGS, false, 0, ""));
    }

    @Override
    public void run() {
        while (true) {
            try {
                sleep(PERIOD_MILLIS);
                watch();
            } catch (InterruptedException | OutOfMemoryError | LinkageError e) {
                // Subject code can cause all of these, and must still be watched.
            }
        }
    }

    private void watch() {
        if (!Guard.armed || machine.executions != tick) {
            tick = machine.executions;
            stalled = 0;
            return;
        }
        State state = main.getState();
        if ((state == State.WAITING || state == State.TIMED_WAITING) && machine.executions == tick) {
            Guard.tripped = Hazard.BLOCKS;
            main.interrupt();
        }
        // The collector would thrash for many seconds before it gave up.
        Runtime runtime = Runtime.getRuntime();
        if (stalled > 0 && runtime.totalMemory() - runtime.freeMemory() > runtime.maxMemory() / 4 * 3) {
            giveUp(Hazard.MEMORY);
        }
        if (++stalled == 5) {
            cpuAtStall = cpuTime();
        } else if (stalled > MOST_PERIODS || stalled > 5 && cpuTime() - cpuAtStall > MOST_CPU_NANOS) {
            giveUp(Hazard.HANGS);
        }
    }

    /** Answers the request under way with the cause, and ends the worker. */
    void giveUp(Hazard hazard) {
        Observer observer = machine.snapshot.running;
        try {
            channel.send(JsonWriter.write(new Reply.Halted(hazard, machine.inScenario,
                    machine.op < 0 ? null : machine.op, observer == null ? null : observer.key)));
        } catch (IOException | ReflectiveOperationException e) {
            // Reprise has gone, so there is nobody to tell.
        }
        Runtime.getRuntime().halt(1);
    }

    @SuppressWarnings("deprecation") // Its successor needs Java 19.
    private long cpuTime() {
        return ManagementFactory.getThreadMXBean().getThreadCpuTime(main.getId());
    }
}
