package reprise.equiv;

import java.io.IOException;
import java.io.InputStream;
import java.io.PrintStream;
import java.util.List;
import java.util.function.Supplier;
import reprise.probe.Guard;
import reprise.probe.Hazard;
import reprise.wire.Channel;
import reprise.wire.Reply;
import reprise.wire.Request;

/** The JVM side of equivalence synthesis. It only executes and observes: the searches are Reprise's. */
public final class Worker {
    /** The first field of a reply. */
    static final int DONE = 0;
    static final int FAILED = 1;
    static final int FATAL = 2;

    private final Machine machine = new Machine();
    private final Referee referee = new Referee(machine);
    private final Evaluator evaluator = new Evaluator(machine, referee);
    private final Library library = new Library();
    private Javac javac;
    private Explorer explorer;

    private Worker() { }

    public static void main(String[] arguments) throws IOException {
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
        for (Request request = channel.receive(); request != null; request = channel.receive()) {
            Reply reply = worker.answer(request);
            // An interrupt that subject code left behind would close the channel.
            Thread.interrupted();
            channel.send(reply);
        }
        Runtime.getRuntime().halt(0);
    }

    /** A reply ends with the ops that were unruly, and the work done. */
    private Reply answer(Request request) {
        Reply reply = new Reply().integer(DONE);
        machine.hazards.clear();
        machine.tick();
        long work = machine.work + machine.snapshot.reads;
        try {
            serve(request.text(), request, reply);
        } catch (Exception | Error e) {
            return new Reply().integer(FAILED).text(e.toString());
        } finally {
            Guard.armed = false;
            machine.tracing = false;
            machine.snapshot.listener = null;
        }
        reply.list(machine.hazards.entrySet(), entry -> reply.integer(entry.getKey()).text(entry.getValue().name()));
        return reply.wide(machine.work + machine.snapshot.reads - work);
    }

    private void serve(String verb, Request request, Reply reply) throws Exception {
        switch (verb) {
            case "describe" -> Catalogue.describe(request.text(), reply);
            case "subtypes" -> reply.list(library.subtypes(type(request), type(request)), reply::text);
            case "makers" -> reply.list(library.makers(type(request), type(request)), reply::text);
            case "factories" -> reply.list(library.factories(type(request), type(request)), reply::text);
            case "utilities" -> reply.list(library.utilities(type(request)), reply::text);
            case "bytes" -> reply.text(Library.classFile(request.text()));
            case "compile" -> (javac == null ? javac = new Javac() : javac).serve(request, reply);
            case "begin" -> {
                Class<?> studied = type(request);
                Agent.study(studied);
                machine.statics = new StaticState(studied);
                explorer = new Explorer(machine, referee, studied);
                machine.ops.clear();
                machine.constants.clear();
                machine.scenarios.clear();
            }
            case "define" -> {
                machine.ops.addAll(request.list(() -> Op.read(request, machine)));
                machine.constants.addAll(request.list(() -> constant(request)));
            }
            case "ignore" -> machine.snapshot.ignore(request.list(request::text));
            case "target" -> referee.target = Program.read(request);
            case "coverage" -> explorer.coverage(reply);
            case "forget" -> explorer.forgetRivals();
            default -> {
                Guard.armed = true;
                execute(verb, request, reply);
            }
        }
    }

    private void execute(String verb, Request request, Reply reply) throws ClassNotFoundException {
        machine.inScenario = List.of("admit", "compare", "agreement", "explain", "explore").contains(verb);
        machine.fuzzing = verb.equals("explore");
        long generous = Math.min(Machine.MOST_FUEL, Machine.GENEROUS * machine.usualFuel());
        machine.begin(switch (verb) {
            case "observe", "probe", "distance", "explore" -> machine.usualFuel();
            case "admit" -> machine.scenarios.isEmpty() ? Machine.MOST_FUEL : generous;
            default -> generous;
        });
        switch (verb) {
            case "names" -> reply.list(Library.listedNames(type(request)), reply::text);
            case "draft" -> Drafts.serve(machine, request, reply);
            case "calibrate" -> Calibration.serve(machine, referee.target, request, reply);
            case "admit" -> referee.admit(request, reply);
            case "compare" -> referee.compare(request, reply);
            case "agreement" -> referee.agreement(request, reply);
            case "explain" -> referee.explain(request, reply);
            case "print" -> explorer.print(request, reply);
            case "explore" -> explorer.explore(request, reply);
            case "observe" -> evaluator.observe(request, reply);
            case "probe" -> evaluator.probe(request, reply);
            case "distance" -> evaluator.distance(request, reply);
            default -> throw new IllegalArgumentException(verb);
        }
    }

    private static Class<?> type(Request request) throws ClassNotFoundException {
        return Catalogue.load(request.text());
    }

    /** Each use boxes anew, as in compiled code, which makes values that are equal but not identical. */
    private static Supplier<Object> constant(Request request) {
        int kind = request.integer();
        long bits = request.wide();
        int[] units = request.integers();
        char[] characters = new char[units.length];
        for (int i = 0; i < units.length; i++) {
            characters[i] = (char) units[i];
        }
        String text = new String(characters);
        String interned = text.intern();
        return switch (kind) {
            case 'Z' -> () -> bits != 0;
            case 'B' -> () -> (byte) bits;
            case 'C' -> () -> (char) bits;
            case 'S' -> () -> (short) bits;
            case 'I' -> () -> (int) bits;
            case 'J' -> () -> bits;
            case 'F' -> () -> (float) Double.longBitsToDouble(bits);
            case 'D' -> () -> Double.longBitsToDouble(bits);
            case 'T' -> () -> bits == 0 ? interned : new String(text);
            case 'K' -> {
                Class<?> type = loadOrNull(text);
                yield () -> type;
            }
            default -> () -> null;
        };
    }

    private static Class<?> loadOrNull(String name) {
        try {
            return Catalogue.load(name);
        } catch (ClassNotFoundException e) {
            return null;
        }
    }
}
