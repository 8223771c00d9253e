package dev.payonce.gateway;

import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import dev.payonce.gateway.infra.schema.Reflection;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

/** Every pattern that is a constant is searched for in long texts that nearly fit it. Its steps are counted, not timed. */
class PatternsTest {
    private static final int LENGTH = 3000;
    private static final int STEPS_A_CHARACTER = 200;

    /** Each is matched only from the start of a text, or only against one whose length was checked. */
    private static final Set<String> NEVER_SEARCHED_FOR =
            Set.of("Table.FORMULA", "AmountParser.DECIMAL_COMMA", "BillDownload.BILL_HOST");

    @Test
    void noPatternTakesTimeByTheSquareOfItsText() {
        List<Field> patterns = new ClassFileImporter()
                .withImportOption(new ImportOption.DoNotIncludeTests()).importPackages("dev.payonce.gateway").stream()
                        .flatMap(type -> type.getFields().stream())
                        .filter(field -> field.getRawType().isEquivalentTo(Pattern.class))
                        .map(field -> field.reflect())
                        .filter(field -> Modifier.isStatic(field.getModifiers()))
                        .toList();

        assertThat(patterns)
                .hasSizeGreaterThan(50)
                .filteredOn(field -> isSlow(read(field)))
                .map(field -> field.getDeclaringClass().getSimpleName() + "." + field.getName())
                .isSubsetOf(NEVER_SEARCHED_FOR);
    }

    @Test
    void theCheckFindsASlowPattern() {
        assertThat(isSlow(Pattern.compile("\\(.*\\)"))).isTrue();
    }

    private static Pattern read(Field field) {
        field.setAccessible(true);
        return (Pattern) Reflection.call(() -> field.get(null));
    }

    private static boolean isSlow(Pattern pattern) {
        return (pattern.pattern() + " a1汉")
                .chars()
                .distinct()
                .mapToObj(each -> new Counted(Character.toString(each).repeat(LENGTH) + "\0"))
                .anyMatch(text -> {
                    var _ = pattern.matcher(text).replaceAll("");
                    return text.steps > LENGTH * STEPS_A_CHARACTER;
                });
    }

    private static final class Counted implements CharSequence {
        private final String text;
        private long steps;

        Counted(String text) {
            this.text = text;
        }

        @Override
        public char charAt(int index) {
            steps++;
            return text.charAt(index);
        }

        @Override
        public int length() {
            return text.length();
        }

        @Override
        public CharSequence subSequence(int start, int end) {
            return text.subSequence(start, end);
        }

        @Override
        public String toString() {
            return text;
        }
    }
}
