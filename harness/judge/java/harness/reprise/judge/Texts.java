package reprise.judge;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.IntPredicate;

/** The texts of one input: from a few alphabets, in a common notation, or made from earlier ones. */
final class Texts {
    private static final int LONGEST_REMEMBERED = 200;
    private static final int ALPHABETS = 14;
    private static final String PUNCTUATION = where(0x80, c -> c > ' ' && !Character.isLetterOrDigit(c));
    private static final String BLANKS = where(0x10000, c -> Character.isWhitespace(c) || Character.isSpaceChar(c));
    private static final String DIGITS = where(0x1000, Character::isDigit);
    /** Letters that a change of case does not simply swap with one other. */
    private static final String ODD_CASES = where(0x400, c -> Character.isLetter(c)
            && (Character.toUpperCase(c) != Character.toTitleCase(c)
                    || Character.toLowerCase(Character.toUpperCase(c)) != Character.toLowerCase(c)
                    || Character.toUpperCase(Character.toLowerCase(c)) != Character.toUpperCase(c)
                    || Character.toString(c).toUpperCase(Locale.ROOT).length() > 1));
    /** Cased letters beyond 16 bits, an emoji, half pairs, a combining mark and invisible marks. */
    private static final List<String> WIDE = List.of("\ud801\udc28", "\ud801\udc00", "\ud83d\ude00", "\ud83d\ude01",
            "\ud801", "\udc28", "e\u0301", "\u00e9", "\u200b", "\ufeff", "\uffff", "\u212a", "\u03a3");

    private final Tape tape;
    private final Numbers numbers;
    private final Constants constants;
    private final List<String> earlier = new ArrayList<>();
    /** Most pieces come from these two, so that the texts of an input repeat and overlap. */
    private final int[] alphabets;

    Texts(Tape tape, Numbers numbers, Constants constants) {
        this.tape = tape;
        this.numbers = numbers;
        this.constants = constants;
        this.alphabets = new int[] {tape.below(ALPHABETS), tape.below(ALPHABETS)};
    }

    List<String> earlier() {
        return earlier;
    }

    void remember(String text) {
        if (text.length() <= LONGEST_REMEMBERED) {
            earlier.add(text);
            numbers.remember(text.length());
        }
    }

    String text() {
        String text = switch (tape.below(earlier.isEmpty() ? 8 : 14)) {
            case 0 -> pieces(tape.below(2));
            case 1, 2 -> pieces(1 + tape.below(3));
            case 3, 4 -> pieces(2 + tape.below(tape.oneIn(8) ? 40 : 7));
            case 5, 6 -> perhapsEdited(new Notations(tape, numbers, this).any());
            case 7 -> tape.oneIn(2) ? rawText() : perhapsEdited(word());
            case 8, 9, 10 -> tape.among(earlier);
            case 11 -> part(tape.among(earlier));
            default -> edited(tape.among(earlier));
        };
        remember(text);
        return text;
    }

    char character() {
        String from = !earlier.isEmpty() && tape.oneIn(2) ? tape.among(earlier) : piece();
        return from.isEmpty() ? 'a' : tape.among(from);
    }

    String perhapsEdited(String text) {
        return tape.oneIn(3) ? edited(text) : text;
    }

    String pieces(int count) {
        StringBuilder text = new StringBuilder();
        for (int i = 0; i < count; i++) {
            text.append(piece());
        }
        return text.toString();
    }

    private String piece() {
        int source = tape.below(8);
        return switch (source < 3 ? alphabets[0] : source < 5 ? alphabets[1] : source < 7 ? 0 : tape.below(ALPHABETS)) {
            case 0 -> String.valueOf(tape.among("ab"));
            case 1 -> String.valueOf(tape.among("aAbBiIzZ"));
            case 2 -> String.valueOf(tape.among("   \t\n\r\0"));
            case 3 -> String.valueOf(tape.among(BLANKS));
            case 4 -> String.valueOf(tape.among(PUNCTUATION));
            case 5 -> String.valueOf(tape.among("0019.-+e"));
            case 6 -> String.valueOf(tape.among(ODD_CASES));
            case 7 -> tape.among(WIDE);
            case 8, 9 -> String.valueOf(tape.amongFirst(constants.characters));
            case 10 -> word();
            case 11 -> String.valueOf((char) tape.below(0xa1));
            case 12 -> String.valueOf(tape.oneIn(2) ? tape.among(DIGITS) : (char) tape.raw(Character.BYTES));
            default -> String.valueOf(tape.among("./\\:,"));
        };
    }

    private String word() {
        return tape.amongFirst(constants.texts);
    }

    private String rawText() {
        StringBuilder text = new StringBuilder();
        for (int left = tape.below(12); left > 0; left--) {
            text.append((char) (tape.raw(1) & 0x7f));
        }
        return text.toString();
    }

    private String part(String text) {
        int start = tape.oneIn(2) ? tape.below(text.length() + 1) : 0;
        return text.substring(start, text.length() - (tape.oneIn(2) ? tape.below(text.length() - start + 1) : 0));
    }

    private String edited(String text) {
        int at = tape.below(text.length() + 1);
        String rest = text.substring(Math.min(at + 1, text.length()));
        return switch (tape.below(8)) {
            case 0 -> text + piece();
            case 1 -> piece() + text;
            case 2 -> text.substring(0, at) + piece() + text.substring(at);
            case 3 -> text.substring(0, at) + piece() + rest;
            case 4 -> text.substring(0, at) + rest;
            case 5 -> part(text) + text;
            case 6 -> text.toUpperCase(Locale.ROOT);
            default -> text.toLowerCase(Locale.ROOT);
        };
    }

    private static String where(int end, IntPredicate test) {
        StringBuilder found = new StringBuilder();
        for (int c = 0; c < end; c++) {
            if (test.test(c)) {
                found.append((char) c);
            }
        }
        return found.toString();
    }
}
