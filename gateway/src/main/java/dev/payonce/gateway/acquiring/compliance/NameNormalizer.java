package dev.payonce.gateway.acquiring.compliance;

import com.anyascii.AnyAscii;
import java.text.Normalizer;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;

/** Reduces a name to what is compared: its words, in small Latin letters with no accents. */
final class NameNormalizer {
    /** No more than fit in the bits of a long. */
    static final int MAX_WORDS = 63;

    /** A Chinese name has no space between the family name and the given name, which the list writes as two words. */
    private static final Pattern CHINESE_NAME =
            Pattern.compile("(?<!\\p{IsHan})(\\p{IsHan}{1,2}?)(\\p{IsHan}{1,2})(?!\\p{IsHan})");

    private static final Pattern APOSTROPHE = Pattern.compile("['`]");
    private static final Pattern BETWEEN_WORDS = Pattern.compile("[^a-z0-9]+");
    private static final Set<String> COMPANY_FORMS =
            Set.of("co", "company", "corp", "corporation", "gmbh", "inc", "limited", "llc", "ltd", "ltda", "plc");

    private NameNormalizer() {}

    /** Initials and the forms of companies tell nobody apart, so they are left out unless there is nothing else. */
    static List<String> words(String name) {
        String spaced = CHINESE_NAME
                .matcher(Normalizer.normalize(name, Normalizer.Form.NFKC))
                .replaceAll(" $1 $2 ");
        String latin = AnyAscii.transliterate(spaced).toLowerCase(Locale.ROOT);
        List<String> all = BETWEEN_WORDS
                .splitAsStream(APOSTROPHE.matcher(latin).replaceAll(""))
                .filter(word -> !word.isEmpty())
                .toList();
        List<String> telling = all.stream()
                .filter(word -> word.length() > 1 && !COMPANY_FORMS.contains(word))
                .toList();
        return (telling.isEmpty() ? all : telling).stream().limit(MAX_WORDS).toList();
    }

    /** Every word that differs by one letter left out, added or replaced, or by two neighbours swapped. */
    static List<String> slips(String word) {
        var slips = new ArrayList<String>();
        for (int at = 0; at <= word.length(); at++) {
            String head = word.substring(0, at);
            String tail = word.substring(at);
            String rest = tail.isEmpty() ? "" : tail.substring(1);
            slips.add(head + rest);
            if (!rest.isEmpty()) {
                slips.add(head + rest.charAt(0) + tail.charAt(0) + rest.substring(1));
            }
            for (char letter = 'a'; letter <= 'z'; letter++) {
                slips.add(head + letter + tail);
                slips.add(head + letter + rest);
            }
        }
        return slips;
    }
}
