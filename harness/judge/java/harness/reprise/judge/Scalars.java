package reprise.judge;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;

/** The values that are drawn at once, with no calls into the library. */
final class Scalars {
    private static final List<Class<?>> CLASSES = List.of(Object.class, Integer.class, String.class, Number.class);
    private static final List<Locale> LOCALES =
            List.of(Locale.ROOT, Locale.US, Locale.GERMANY, Locale.forLanguageTag("tr"));
    private static final Map<Class<?>, Function<Scalars, Object>> MAKERS = new HashMap<>();

    static {
        add(from -> from.tape.oneIn(2), boolean.class, Boolean.class);
        add(from -> (byte) from.numbers.whole(Byte.BYTES), byte.class, Byte.class);
        add(from -> (short) from.numbers.whole(Short.BYTES), short.class, Short.class);
        add(from -> (int) from.numbers.whole(Integer.BYTES), int.class, Integer.class);
        add(from -> from.numbers.whole(Long.BYTES), long.class, Long.class);
        add(from -> (float) from.numbers.real(), float.class, Float.class);
        add(from -> from.numbers.real(), double.class, Double.class);
        add(from -> from.texts.character(), char.class, Character.class);
        // A copy, so that equal texts need not be identical.
        add(from -> new String(from.texts.text()), String.class);
        add(from -> from.numbers.big(), BigInteger.class);
        add(from -> from.numbers.decimal(), BigDecimal.class);
        add(from -> from.tape.among(CLASSES), Class.class);
        add(from -> from.tape.among(LOCALES), Locale.class);
    }

    final Numbers numbers;
    final Texts texts;
    private final Tape tape;

    Scalars(Tape tape, Constants constants) {
        this.tape = tape;
        numbers = new Numbers(tape, constants.numbers);
        texts = new Texts(tape, numbers, constants);
    }

    static boolean covers(Class<?> type) {
        return MAKERS.containsKey(type) || type.isEnum() && type.getEnumConstants().length > 0;
    }

    Object draw(Class<?> type) {
        return type.isEnum() ? tape.among(List.of(type.getEnumConstants())) : MAKERS.get(type).apply(this);
    }

    /** Lets later values be related to what a call returned. */
    void remember(Object result) {
        if (result instanceof String text) {
            texts.remember(text);
        } else if (result instanceof Integer || result instanceof Long) {
            numbers.remember(((Number) result).longValue());
        }
    }

    private static void add(Function<Scalars, Object> maker, Class<?>... types) {
        for (Class<?> type : types) {
            MAKERS.put(type, maker);
        }
    }
}
