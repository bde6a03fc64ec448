package reprise.equiv;

import java.util.function.Supplier;

/** A literal of a program. A floating-point number comes as the bits of a double, and a text as UTF-16 units. */
record Constant(Kind kind, long bits, int[] units) {
    enum Kind { NULL, BOOLEAN, BYTE, CHAR, SHORT, INT, LONG, FLOAT, DOUBLE, TEXT, FRESH_TEXT, CLASS }

    /** Each use boxes anew, as in compiled code, which makes values that are equal but not identical. */
    Supplier<Object> supplier() {
        char[] characters = new char[units.length];
        for (int i = 0; i < units.length; i++) {
            characters[i] = (char) units[i];
        }
        String text = new String(characters);
        String interned = text.intern();
        return switch (kind) {
            case NULL -> () -> null;
            case BOOLEAN -> () -> bits != 0;
            case BYTE -> () -> (byte) bits;
            case CHAR -> () -> (char) bits;
            case SHORT -> () -> (short) bits;
            case INT -> () -> (int) bits;
            case LONG -> () -> bits;
            case FLOAT -> () -> (float) Double.longBitsToDouble(bits);
            case DOUBLE -> () -> Double.longBitsToDouble(bits);
            case TEXT -> () -> interned;
            case FRESH_TEXT -> () -> new String(text);
            case CLASS -> {
                Class<?> type = loadOrNull(text);
                yield () -> type;
            }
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
