package dev.payonce.gateway.operations.staff;

import dev.payonce.gateway.infra.database.Vault;
import dev.payonce.gateway.infra.value.Refusal;
import dev.payonce.gateway.infra.value.Tokens;
import java.text.Normalizer;
import java.util.HexFormat;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Salted PBKDF2-HMAC-SHA256, stored as {@code ROUNDS$SALT$HASH} so that the rounds can be raised later. */
public final class Passwords {
    public static final int MAX_CHARS = 128;
    private static final int MIN_CHARS = 12;
    private static final int MIN_DISTINCT_CHARS = 5;
    private static final int ROUNDS = 600_000;

    /** Matches no password, and takes as long to say so as a real hash. */
    static final String NOBODY = ROUNDS + "$nobody$";

    private Passwords() {}

    /** A hundred random bits, in groups that can be read out. */
    static String generate() {
        return Stream.generate(() -> Tokens.random(5)).limit(4).collect(Collectors.joining("-"));
    }

    /** A generated password is beyond guessing, so it needs no stretching. */
    static String hashGenerated(String password) {
        return hash(password, 1, Tokens.random(26));
    }

    static String hashChosen(String password) {
        return hash(password, ROUNDS, Tokens.random(26));
    }

    static void requireStrong(String password, String name) {
        if (password.codePoints().count() < MIN_CHARS
                || password.codePoints().distinct().count() < MIN_DISTINCT_CHARS
                || password.toLowerCase(Locale.ROOT).contains(name)) {
            throw Refusal.invalid(
                    "password",
                    "must have at least %d characters, %d of them different, and must not hold your name"
                            .formatted(MIN_CHARS, MIN_DISTINCT_CHARS));
        }
    }

    static boolean matches(String stored, String password) {
        String[] parts = stored.split("\\$", -1);
        return Vault.same(stored, hash(password, Integer.parseInt(parts[0]), parts[1]));
    }

    private static String hash(String password, int rounds, String salt) {
        // A Chinese input method may type full-width letters.
        String typed = Normalizer.normalize(password, Normalizer.Form.NFKC);
        return rounds + "$" + salt + "$" + HexFormat.of().formatHex(Vault.stretch(typed, salt, rounds));
    }
}
