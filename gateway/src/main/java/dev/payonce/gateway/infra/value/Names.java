package dev.payonce.gateway.infra.value;

import java.util.Locale;

/** How enum constants are spelled outside the program: in lower case, in JSON and in the database alike. */
public final class Names {
    private Names() {}

    public static String of(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT);
    }

    public static <E extends Enum<E>> E parse(Class<E> type, String name) {
        return Enum.valueOf(type, name.toUpperCase(Locale.ROOT));
    }
}
