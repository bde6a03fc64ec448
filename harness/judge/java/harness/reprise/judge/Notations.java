package reprise.judge;

import java.time.Duration;
import java.time.LocalDateTime;
import java.time.Period;
import java.time.ZoneOffset;
import java.util.List;
import java.util.StringJoiner;

/** Texts in standard notations, which a few thousand random tries would not get past a parser. */
final class Notations {
    private static final List<String> ZONES = List.of("UTC", "Europe/London", "America/Sao_Paulo",
            "America/Havana", "Australia/Lord_Howe", "Pacific/Apia", "Asia/Kathmandu");

    private final Tape tape;
    private final Numbers numbers;
    private final Texts texts;

    Notations(Tape tape, Numbers numbers, Texts texts) {
        this.tape = tape;
        this.numbers = numbers;
        this.texts = texts;
    }

    String any() {
        return switch (tape.below(9)) {
            case 0, 1 -> number();
            case 2 -> optional("/") + path();
            case 3, 4 -> uri();
            case 5 -> json(2);
            case 6 -> tape.among(ZONES);
            case 7 -> tape.oneIn(3) ? time() + "/" + time() : time();
            default -> optional(word() + tape.among(".@:")) + word() + "." + word();
        };
    }

    private String number() {
        return switch (tape.below(7)) {
            case 0, 1 -> Long.toString(numbers.whole(Long.BYTES));
            case 2 -> Double.toString(numbers.real());
            case 3 -> numbers.decimal().toString();
            case 4 -> numbers.whole(1) + "e" + numbers.whole(1);
            case 5 -> tape.among(List.of("0x", "#", "0", "+", "-0", ".")) + Long.toHexString(numbers.whole(Long.BYTES));
            default -> Long.toString(numbers.whole(Integer.BYTES)) + tape.among(".LfdF");
        };
    }

    private String path() {
        StringJoiner path = new StringJoiner("/");
        for (int left = tape.below(4); left > 0; left--) {
            path.add(tape.oneIn(4) ? tape.among(List.of("", ".", "..")) : word() + optional("." + word()));
        }
        return path.toString();
    }

    /** The hosts are reserved for examples. Nothing connects to them. */
    private String uri() {
        return tape.among(List.of("http://", "https://", "HTTP://", "file://", "//", "urn:"))
                + (tape.oneIn(6) ? word() + optional(":" + word()) + "@" : "")
                + tape.among(List.of("a.example", "B.example", "192.0.2.1", "[2001:db8::1]"))
                + optional(":" + tape.among(List.of(80, 443, 8080)))
                + optional("/" + path())
                + optional("?" + word() + optional("=" + word()) + optional("&" + word() + "=" + word()))
                + optional("#" + word());
    }

    private String json(int depth) {
        int kind = tape.below(depth == 0 ? 3 : 7);
        if (kind < 3) {
            return kind == 0 ? number() : kind == 1 ? '"' + word() + '"' : tape.among(List.of("null", "true", "false"));
        }
        StringJoiner json = kind < 5 ? new StringJoiner(",", "[", "]") : new StringJoiner(",", "{", "}");
        for (int left = tape.below(3); left > 0; left--) {
            json.add((kind < 5 ? "" : '"' + word() + "\":") + json(depth - 1));
        }
        return json.toString();
    }

    private String time() {
        LocalDateTime time = LocalDateTime.ofEpochSecond(tape.raw(Integer.BYTES), 0, ZoneOffset.UTC);
        return switch (tape.below(6)) {
            case 0, 1 -> time.toLocalDate().toString();
            case 2 -> time + optional(tape.oneIn(2) ? "+05:30" : "Z");
            case 3 -> time.toLocalTime().toString();
            case 4 -> Duration.ofSeconds(numbers.whole(Long.BYTES)).toString();
            default -> Period.of(0, (int) numbers.whole(1), (int) numbers.whole(1)).toString();
        };
    }

    private String word() {
        String word = tape.oneIn(4) ? tape.oneIn(3) ? "%" + tape.among("24C") + tape.among("0F1") : texts.pieces(2)
                : String.valueOf(tape.among("abA1"));
        texts.remember(word);
        return word;
    }

    private String optional(String text) {
        return tape.oneIn(2) ? text : "";
    }
}
