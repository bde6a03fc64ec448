package reprise.equiv;

import java.io.IOException;
import java.io.InputStream;
import java.io.PrintStream;
import java.util.ArrayList;
import java.util.List;
import reprise.probe.Guard;
import reprise.probe.Hazard;
import reprise.wire.Channel;

/** The JVM side of equivalence synthesis. It only executes and observes: the searches are Reprise's. */
public final class Worker {
    final Machine machine = new Machine();
    final Referee referee = new Referee(machine);
    final Evaluator evaluator = new Evaluator(machine, referee);
    final FieldEvaluator byFields = new FieldEvaluator(machine, referee);
    Explorer explorer;
    private final Library library = new Library();
    private Javac javac;

    private Worker() { }

    public static void main(String[] arguments) throws IOException, ReflectiveOperationException {
        Channel channel = new Channel();
        Worker worker = new Worker();
        Watchdog watchdog = new Watchdog(channel, worker.machine);
        watchdog.start();
        Runtime.getRuntime().addShutdownHook(new Thread(() -> watchdog.giveUp(Hazard.EXITS)));
        PrintStream output = new PrintStream(worker.machine.output, true);
        System.setOut(output);
        System.setErr(output);
        System.setIn(InputStream.nullInputStream());
        Guard.install(watchdog, Boolean.parseBoolean(arguments[0]));
        for (byte[] request = channel.receiveBytes(); request != null; request = channel.receiveBytes()) {
            byte[] reply = JsonWriter.write(worker.answer(request));
            // An interrupt that subject code left behind would close the channel.
            Thread.interrupted();
            channel.send(reply);
        }
        Runtime.getRuntime().halt(0);
    }

    private Reply answer(byte[] message) {
        machine.hazards.clear();
        machine.tick();
        long work = machine.work + machine.snapshot.reads;
        Object answer;
        try {
            Request request = JsonReader.read(message, Request.class);
            if (request.mode() != Request.Mode.NONE) {
                arm(request.mode());
            }
            answer = request.serve(this);
        } catch (Exception | Error e) {
            return new Reply.Failed(e.toString());
        } finally {
            Guard.armed = false;
            machine.tracing = false;
            machine.snapshot.listener = null;
        }
        List<Reply.Unruly> unruly = new ArrayList<>();
        machine.hazards.forEach((op, hazard) -> unruly.add(new Reply.Unruly(op, hazard)));
        return new Reply.Done(answer, unruly, machine.work + machine.snapshot.reads - work);
    }

    private void arm(Request.Mode mode) {
        Guard.armed = true;
        machine.inScenario = mode != Request.Mode.TRYING && mode != Request.Mode.SEARCHING;
        machine.fuzzing = mode == Request.Mode.FUZZING;
        long generous = Math.min(Machine.MOST_FUEL, Machine.GENEROUS * machine.usualFuel());
        machine.begin(switch (mode) {
            case SEARCHING, FUZZING -> machine.usualFuel();
            case ADMITTING -> machine.scenarios.isEmpty() ? Machine.MOST_FUEL : generous;
            default -> generous;
        });
    }

    /** Forgets the last target's ops and scenarios. */
    void begin(Class<?> studied) throws Exception {
        Agent.study(studied);
        machine.statics = new StaticState(studied);
        explorer = new Explorer(machine, referee, studied);
        machine.ops.clear();
        machine.constants.clear();
        machine.scenarios.clear();
    }

    List<String> lookUp(Request.LookUp request) throws Exception {
        Class<?> type = Catalogue.load(request.type());
        Class<?> studied = Catalogue.load(request.studied());
        return switch (request.relation()) {
            case SUBTYPES -> library.subtypes(type, studied);
            case MAKERS -> library.makers(type, studied);
            case FACTORIES -> library.factories(type, studied);
            case UTILITIES -> library.utilities(type);
            case NAMES -> Library.listedNames(type);
        };
    }

    Javac javac() {
        return javac == null ? javac = new Javac() : javac;
    }
}
