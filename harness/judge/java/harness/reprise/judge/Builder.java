package reprise.judge;

import java.lang.reflect.Array;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Builds the objects of one input as a tape says. The same tape gives equal twins. */
final class Builder {
    private static final int DEEPEST = 4;
    private static final int MOST_CALLS = 80;
    private static final int ATTEMPTS = 4;
    private static final int NULL_ODDS = 16;
    /** What stands for Object and its like. Integers match the elements of containers. */
    private static final List<Shape> ANYTHING = Stream.of(Integer.class, Integer.class, Integer.class,
            Integer.class, Integer.class, Integer.class, String.class, String.class, String.class, String.class,
            Long.class, Double.class, Double.class, Float.class, Boolean.class, Character.class, BigDecimal.class,
            BigInteger.class, StringBuilder.class, List.class, Map.class, int[].class).map(Shape::of).toList();
    private static final List<Comparator<Integer>> ORDERS = List.of(Comparator.naturalOrder(),
            Comparator.reverseOrder(), Comparator.nullsFirst(Comparator.naturalOrder()));
    private static final List<String> ORDER_NAMES = List.of("naturalOrder()", "reverseOrder()", "nullsFirst()");

    /** What listeners were told. */
    final List<Object> told = new ArrayList<>();
    final Scalars scalars;

    private final Tape tape;
    private final Catalogue catalogue;
    private final Script script;
    private final List<Value> built = new ArrayList<>();
    private int calls;

    Builder(Tape tape, Catalogue catalogue, Constants constants, Script script) {
        this.tape = tape;
        this.catalogue = catalogue;
        this.script = script;
        this.scalars = new Scalars(tape, constants);
    }

    /** Its object is null only if none could be built. */
    Value receiver(Shape shape) {
        Value value = fresh(shape, 0);
        return value.object != null && Scalars.covers(shape.raw) && tape.oneIn(2) ? age(value, shape, 0) : value;
    }

    /** Takes in an object that was built elsewhere, and may change it a little. */
    Value adopt(Value value) {
        return value.object == null || tape.oneIn(2) ? value : age(keep(value), value.shape, 2);
    }

    Value argument(Shape shape) {
        calls = 0;
        List<Member> factories = catalogue.factories(shape);
        Value given = !factories.isEmpty() && tape.oneIn(2) ? produce(tape.among(factories), shape, 1) : null;
        return given != null ? given : value(shape, 1);
    }

    /** Lets a text be what an object of this shape prints, since that is what its parser reads. */
    void printExample(Shape shape) {
        if (!shape.raw.isPrimitive() && shape.raw != String.class && !shape.raw.isArray() && tape.oneIn(2)) {
            try {
                String text = String.valueOf(fresh(shape, 1).object);
                if (!text.contains("@")) {
                    scalars.remember(text);
                }
            } catch (RuntimeException unprintable) {
                script.comment("its toString() throws");
            }
        }
    }

    /**
     * Tries to change an object. The call gets no other input and its result is dropped, since either
     * could bring spare capacity or the order of a hash table to light.
     */
    void disturb(Value value) {
        calls = 0;
        built.removeIf(earlier -> !Scalars.covers(earlier.shape.raw));
        if (value.object == null || Scalars.covers(value.shape.raw)) {
            return;
        }
        if (value.shape.raw.isArray() && Array.getLength(value.object) > 0) {
            Value element = value(value.shape.argument(0), DEEPEST);
            if (value.object.getClass() == value.shape.raw) {
                Array.set(value.object, 0, element.object);
                script.statement(script.call(value, "setFirst", List.of(element)), null);
            }
        } else if (!catalogue.operations(value.shape).isEmpty()) {
            call(tape.among(catalogue.operations(value.shape)), value, DEEPEST - 1);
        }
    }

    private Value value(Shape shape, int depth) {
        if (!shape.raw.isPrimitive()) {
            if (tape.oneIn(NULL_ODDS)) {
                return script.literal(null, shape);
            }
            Value alias = tape.oneIn(Surface.isJdk(shape.raw) ? 8 : 3) ? earlier(shape) : null;
            if (alias != null) {
                return alias;
            }
        }
        return fresh(shape, depth);
    }

    private Value earlier(Shape shape) {
        List<Value> fitting = new ArrayList<>();
        for (Value value : built) {
            if (value.shape.fits(shape)) {
                fitting.add(value);
            }
        }
        return fitting.isEmpty() ? null : tape.among(fitting);
    }

    private Value fresh(Shape shape, int depth) {
        Class<?> raw = shape.raw;
        if (Scalars.covers(raw)) {
            return keep(script.literal(scalars.draw(raw), shape));
        }
        if (raw.isAssignableFrom(String.class) || raw == Number.class) {
            return anything(raw, depth);
        }
        if (raw == Comparator.class) {
            int order = tape.below(ORDERS.size());
            return new Value(ORDERS.get(order), shape, ORDER_NAMES.get(order));
        }
        if (raw == StringBuilder.class && depth > 0) {
            Value text = fresh(Shape.of(String.class), depth);
            String code = script.call(null, "new StringBuilder", List.of(text));
            return keep(script.declare(new StringBuilder((String) text.object), shape, code));
        }
        Value value = null;
        if (Containers.kinds(raw).isEmpty() || !raw.isArray() && depth <= 1 && tape.oneIn(5)) {
            value = object(shape, depth);
        }
        if (value == null && !Containers.kinds(raw).isEmpty()) {
            value = container(shape, depth);
        }
        return value != null ? value : script.literal(null, shape);
    }

    private Value anything(Class<?> raw, int depth) {
        if (raw == Object.class && depth < DEEPEST && tape.oneIn(6)) {
            Value own = !catalogue.constants.isEmpty() && tape.oneIn(2)
                    ? call(tape.among(catalogue.constants), null, depth) : fresh(catalogue.target, depth + 1);
            if (own != null && own.object != null) {
                return own;
            }
        }
        Shape shape = tape.among(ANYTHING);
        if (!raw.isAssignableFrom(shape.raw) || raw == Comparable.class) {
            shape = Shape.of(raw.isAssignableFrom(Integer.class) ? Integer.class : String.class);
        }
        return fresh(shape, depth + 1);
    }

    private Value container(Shape shape, int depth) {
        Containers.Kind kind = tape.among(Containers.kinds(shape.raw));
        int size = depth > DEEPEST ? 0 : tape.below(depth <= 1 && tape.oneIn(8) ? 24 : 5);
        List<Value> elements = new ArrayList<>();
        for (int i = 0; i < size; i++) {
            elements.add(value(shape.argument(0), depth + 1));
            if (Map.class.isAssignableFrom(shape.raw)) {
                elements.add(value(shape.argument(1), depth + 1));
            }
        }
        scalars.numbers.remember(size);
        try {
            Object container = kind.maker().apply(new ArrayList<>(java.util.Arrays.asList(Value.objects(elements))));
            Value value = keep(script.declare(container, shape, script.call(null, kind.name(), elements)));
            return depth == 0 ? age(value, shape, depth) : value;
        } catch (RuntimeException rejected) {
            return null;
        }
    }

    private Value object(Shape shape, int depth) {
        if (depth > DEEPEST || !Surface.isHarmless(shape.raw)) {
            return earlier(shape);
        }
        List<Member> factories = catalogue.factories(shape);
        List<List<Member>> groups = catalogue.producers(shape);
        if (depth > 0 && Containers.kinds(shape.raw).isEmpty() && Callback.function(shape).isPresent()
                && (groups.isEmpty() || tape.oneIn(3))) {
            return callback(shape, depth);
        }
        for (int attempt = 0; attempt < (depth == 0 ? 2 * ATTEMPTS : ATTEMPTS) && calls < MOST_CALLS; attempt++) {
            List<Member> group = groups.isEmpty() || !factories.isEmpty() && tape.oneIn(2) ? factories
                    : tape.oneIn(2) ? tape.among(groups) : groups.get(0);
            Value value = group.isEmpty() ? null : produce(tape.among(group), shape, depth);
            if (value != null) {
                return age(value, shape, depth);
            }
        }
        return earlier(shape);
    }

    private Value callback(Shape shape, int depth) {
        Shape result = Callback.function(shape).orElseThrow().result;
        List<Value> answers = result.raw == void.class ? List.of()
                : List.of(value(result, depth + 1), value(result, depth + 1));
        Object callback = Callback.create(shape.raw, Value.objects(answers), told);
        return script.declare(callback, shape, script.call(null, "callbackThatAnswers", answers));
    }

    private Value produce(Member producer, Shape wanted, int depth) {
        Value owner = null;
        if (producer.owner != null) {
            // Nodes of one graph belong together, so an owner is mostly used again.
            owner = tape.oneIn(8) ? null : earlier(producer.owner);
            owner = owner != null ? owner : fresh(producer.owner, depth + 1);
            if (owner.object == null) {
                return null;
            }
        }
        Value value = call(producer, owner, depth);
        if (value == null || !wanted.raw.isInstance(value.object)) {
            return null;
        }
        return keep(value.shape.fits(wanted) ? value : new Value(value.object, wanted, value.code));
    }

    /** Gives an object a past. Where a call returns another of its kind, that one may take its place. */
    private Value age(Value value, Shape wanted, int depth) {
        int length = switch (depth) {
            case 0 -> tape.below(tape.oneIn(12) ? 32 : 8);
            case 1 -> tape.below(5);
            default -> tape.below(2);
        };
        Member operation = null;
        for (int i = 0; i < length && calls < MOST_CALLS; i++) {
            List<Member> operations = catalogue.operations(value.shape);
            if (operations.isEmpty()) {
                break;
            }
            operation = operation != null && tape.oneIn(3) ? operation : tape.among(operations);
            Value result = call(operation, value, depth);
            if (result == null || result.object == null || result.object == value.object) {
                continue;
            }
            scalars.remember(result.object);
            keep(result);
            if (result.shape.fits(wanted) && !tape.oneIn(4)) {
                value = result;
                operation = null;
            }
        }
        return value;
    }

    /** Null if the call threw, which leaves its receiver as it then is. */
    private Value call(Member member, Value receiver, int depth) {
        calls++;
        List<Value> arguments = new ArrayList<>();
        for (Shape parameter : member.parameters) {
            arguments.add(value(parameter, depth + 1));
        }
        if (member.isUnruly()) {
            return null;
        }
        String code = member.isConstant() ? member.name : script.call(receiver, member.name, arguments);
        try {
            Object result = member.call(receiver == null ? null : receiver.object, Value.objects(arguments));
            if (result == null || member.result.raw.isPrimitive()) {
                script.statement(code, null);
                return script.literal(result, member.result);
            }
            return member.result.raw.isInstance(result) ? script.declare(result, member.result, code) : null;
        } catch (Throwable thrown) {
            if (Member.isMishap(thrown)) {
                throw (Error) thrown;
            }
            script.statement(code, thrown);
            return null;
        }
    }

    private Value keep(Value value) {
        if (!value.shape.raw.isPrimitive()) {
            built.add(value);
        }
        return value;
    }
}
