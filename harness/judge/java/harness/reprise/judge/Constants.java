package reprise.judge;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** What the reached code mentions, nearest first. The lists of texts and characters are never empty. */
final class Constants {
    final List<Long> numbers;
    final List<String> texts;
    final List<Character> characters;

    Constants(Reach reach) {
        numbers = new ArrayList<>(reach.numbers);
        texts = new ArrayList<>(reach.texts);
        texts.addAll(List.of("null", "true"));
        Set<Character> found = new LinkedHashSet<>();
        for (long number : numbers) {
            if (number == (char) number) {
                found.add((char) number);
            }
        }
        for (String text : texts) {
            found.add(text.charAt(0));
        }
        characters = new ArrayList<>(found);
    }
}
