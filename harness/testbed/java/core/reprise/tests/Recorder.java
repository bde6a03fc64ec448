package reprise.tests;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import reprise.wire.Channel;
import reprise.wire.Reply;
import reprise.wire.Request;

/** One run of a test class: which tests Reprise wants, and the events that it is sent. */
public final class Recorder {
    private static final int STARTED = 0;
    private static final int PASSED = 1;
    private static final int FAILED = 2;
    private static final int SKIPPED = 3;
    private static final int DONE = 4;
    private static final int LONGEST_MESSAGE = 2000;

    private final Channel channel;
    private final String group;
    private final Set<String> names;
    private final boolean namesAreWanted;
    private final boolean stopsAtFailure;
    /** What the class's own set-up reached, which counts for all of its tests. */
    private final Set<Integer> shared = new HashSet<>();
    private long sharedSteps;
    private boolean failed;

    Recorder(Channel channel, Request request) {
        this.channel = channel;
        group = request.text();
        names = new HashSet<>(request.list(request::text));
        namesAreWanted = request.flag();
        stopsAtFailure = request.flag();
        Probe.prepare(request.integer(), request.wide());
    }

    /** A test's name. All invocations of a parameterised method share one. */
    public static String name(String type, String method) {
        int end = 0;
        while (end < method.length() && "([{".indexOf(method.charAt(end)) < 0) {
            end++;
        }
        return type + "#" + method.substring(0, end);
    }

    String group() {
        return group;
    }

    /** Whether to run a test. One that a suite borrows from another class runs with that class. */
    public boolean wants(String name) {
        boolean isOwn = name.startsWith(group + "#") || name.startsWith(group + "$");
        return isOwn && names.contains(name) == namesAreWanted;
    }

    /** Whether the remaining tests are of no interest. */
    public boolean shouldStop() {
        return failed && stopsAtFailure;
    }

    public void started(String name) {
        takeShared();
        send(new Reply().integer(STARTED).text(name));
    }

    /** Ends a test; {@code failure} is null if it passed. */
    public void finished(String name, Throwable failure) {
        boolean exceeded = Probe.exceeded();
        long steps = Probe.takeSteps();
        String message = exceeded ? "it took too many steps" : describe(failure);
        failed |= message != null;
        end(message == null ? PASSED : FAILED, name, message == null ? "" : message, steps);
    }

    public void skipped(String name) {
        end(SKIPPED, name, "", Probe.takeSteps());
    }

    /** Reports a failure outside any test, as in the set-up of the class. */
    public void broke(Throwable failure) {
        finished(group, failure);
    }

    void done(boolean leftTraces) {
        takeShared();
        Reply reply = new Reply().integer(DONE).flag(leftTraces).wide(sharedSteps);
        send(reply.list(shared, reply::integer));
    }

    private void takeShared() {
        shared.addAll(Probe.takeReached());
        sharedSteps += Probe.takeSteps();
    }

    private void end(int outcome, String name, String message, long steps) {
        List<Integer> reached = Probe.takeReached();
        Reply reply = new Reply().integer(outcome).text(name).text(message).wide(steps);
        send(reply.list(reached, reply::integer));
    }

    private static String describe(Throwable failure) {
        try {
            if (failure != null && TestWorker.REPLAYS) {
                StringWriter trace = new StringWriter();
                failure.printStackTrace(new PrintWriter(trace));
                return trace.toString();
            }
            String text = failure == null ? null : failure.toString();
            return text == null ? null : text.substring(0, Math.min(text.length(), LONGEST_MESSAGE));
        } catch (RuntimeException | Error brokenByTheVariant) {
            return failure.getClass().getName();
        }
    }

    private void send(Reply reply) {
        // An interrupt that a test left behind would close the channel.
        Thread.interrupted();
        try {
            channel.send(reply);
        } catch (IOException gone) {
            throw new UncheckedIOException(gone);
        }
    }
}
