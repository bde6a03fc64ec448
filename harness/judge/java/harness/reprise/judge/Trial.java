package reprise.judge;

import java.io.ByteArrayOutputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import reprise.leash.Leash;

/** One call of the method or of a claim, on objects of its own. */
final class Trial {
    private static final long STEPS_TO_BUILD = 10_000;
    private static final long STEPS_TO_CALL = 40_000;
    private static final int STEPS_A_CHOICE = 6;
    private static final int MOST_DISTURBANCES = 3;
    private static final int TWIN_ODDS = 8;
    private static final String COMPARISON_HOOKS = "com.code_intelligence.jazzer.runtime.TraceCmpHooks";
    private static final ByteArrayOutputStream OUTPUT = new ByteArrayOutputStream();

    final Tape tape;
    /** What the call threw, or null. */
    Throwable thrown;
    /** False if no receiver was built, or the leash, the stack or the heap gave out. */
    boolean isValid = true;

    private final Target target;
    private final byte[] bytes;
    private final Script script;
    private final Builder builder;
    private final List<Value> inputs = new ArrayList<>();
    private int disturbances;
    private Object result;
    private String printed;

    /** Builds the receiver and the arguments. */
    Trial(Target target, byte[] bytes, Script script) {
        this.target = target;
        this.script = script;
        this.bytes = bytes;
        tape = new Tape(bytes);
        builder = new Builder(tape, target.catalogue, target.constants, script);
        onLeash(STEPS_TO_BUILD, this::build);
        Leash.charge(STEPS_A_CHOICE * tape.position());
    }

    static void captureOutput() {
        System.setOut(new PrintStream(OUTPUT, true, StandardCharsets.UTF_8));
        System.setErr(new PrintStream(OutputStream.nullOutputStream()));
    }

    long fingerprint() {
        return Heap.fingerprint(Value.objects(inputs));
    }

    Trial call(Member body) {
        OUTPUT.reset();
        onLeash(STEPS_TO_CALL, () -> {
            try {
                result = body.call(null, Value.objects(inputs));
            } catch (Throwable any) {
                thrown = any;
                isValid = !Member.isMishap(any) && !isFromHook(any);
            }
        });
        printed = OUTPUT.toString(StandardCharsets.UTF_8);
        return this;
    }

    /** After a comparison Jazzer reads the operands, and the toString() of a broken one may throw. */
    private static boolean isFromHook(Throwable thrown) {
        return Arrays.stream(thrown.getStackTrace()).anyMatch(frame -> frame.getClassName().equals(COMPARISON_HOOKS));
    }

    /** Everything that the call could have touched. */
    Object roots() {
        return new Object[] {result, Value.objects(inputs), printed, builder.told};
    }

    /** Which inputs the result is, as bits. */
    long identities() {
        long bits = 0;
        for (int i = 0; i < inputs.size(); i++) {
            bits |= result != null && !Heap.isValue(result) && result == inputs.get(i).object ? 1L << i : 0;
        }
        return bits;
    }

    /** Goes on as the tape says, which tells a view from a copy, and then looks. Call it once. */
    View view() {
        if (isValid && thrown != null) {
            return new View("throws " + thrown.getClass().getName());
        }
        Viewer viewer = new Viewer(builder.scalars.texts.earlier());
        List<Object> told = List.copyOf(builder.told);
        onLeash(STEPS_TO_BUILD, this::disturb);
        if (!isValid) {
            return View.UNREAD;
        }
        View view = new View("returns");
        view.parts.put("result", viewer.view(result));
        for (int i = 0; i < inputs.size(); i++) {
            view.parts.put(target.inputName(i), viewer.view(inputs.get(i).object));
        }
        view.parts.put("printed", viewer.view(printed));
        view.parts.put("told", viewer.view(told));
        return view;
    }

    private void build() {
        disturbances = disturbances(tape);
        if (target.mayParse()) {
            builder.printExample(target.method.result);
        }
        for (Shape shape : target.method.parameters) {
            boolean isReceiver = target.hasReceiver && inputs.isEmpty();
            Value value = isReceiver ? builder.receiver(shape) : argument(shape);
            if (isReceiver && value.object == null) {
                isValid = false;
                return;
            }
            script.assign(target.inputName(inputs.size()), value.code);
            inputs.add(value);
        }
    }

    private static int disturbances(Tape tape) {
        return tape.oneIn(2) ? 1 + tape.below(MOST_DISTURBANCES) : 0;
    }

    /** An argument that equals the receiver, or nearly so, hardly ever comes by chance. */
    private Value argument(Shape shape) {
        Shape receiver = target.method.parameters.get(0);
        if (!target.hasReceiver || !receiver.fits(shape) || !tape.oneIn(TWIN_ODDS)) {
            return builder.argument(shape);
        }
        Tape again = new Tape(bytes);
        Builder other = new Builder(again, target.catalogue, target.constants, script);
        disturbances(again);
        return builder.adopt(other.receiver(receiver));
    }

    private void disturb() {
        List<Value> all = new ArrayList<>(inputs);
        all.add(new Value(result, target.method.result, "result"));
        all.removeIf(value -> Scalars.covers(value.shape.raw) || value.shape.raw == void.class);
        for (int i = 0; i < disturbances && !all.isEmpty(); i++) {
            script.comment("after the call:");
            builder.disturb(tape.among(all));
        }
    }

    private void onLeash(long steps, Runnable work) {
        if (isValid) {
            Leash.hold(steps);
            try {
                work.run();
            } catch (VirtualMachineError | LinkageError | RuntimeException mishap) {
                isValid = false;
            } finally {
                isValid &= !Leash.release();
            }
        }
    }
}
