package dev.payonce.generator;

import com.palantir.javapoet.ClassName;
import java.util.Locale;
import java.util.regex.Pattern;

/** The API's names and texts, as Java spells them. */
final class Names {
    static final String PACKAGE = "dev.payonce.client";
    private static final Pattern WORD_START = Pattern.compile("[._](.)");

    private Names() {}

    /** A type of the client, such as {@code Payment.Request}. */
    static ClassName client(String name) {
        return ClassName.bestGuess(PACKAGE + "." + name);
    }

    /** {@code order_no} gives {@code orderNo}. */
    static String member(String name) {
        return WORD_START.matcher(name).replaceAll(start -> start.group(1).toUpperCase(Locale.ROOT));
    }

    /** {@code top_up.succeeded} gives {@code TopUpSucceeded}. */
    static String type(String name) {
        return member("_" + name);
    }

    /** A description as a paragraph of Javadoc. */
    static String javadoc(String text) {
        String escaped = text.replace("&", "&amp;")
                .replace("<", "&lt;")
                .replace(">", "&gt;")
                .replace("@", "&#64;")
                .replace("*", "&#42;")
                .replace("\\", "&#92;")
                .replaceAll("`([^`]+)`", "<code>$1</code>");
        return text.isEmpty() ? "" : escaped + "\n";
    }
}
