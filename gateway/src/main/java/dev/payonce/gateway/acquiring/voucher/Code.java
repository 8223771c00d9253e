package dev.payonce.gateway.acquiring.voucher;

import dev.payonce.gateway.infra.database.Vault;
import dev.payonce.gateway.infra.schema.ReadsText;
import dev.payonce.gateway.infra.schema.Text;
import dev.payonce.gateway.infra.value.Refusal;
import dev.payonce.gateway.infra.value.Tokens;
import java.text.Normalizer;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;

/** What a voucher's holder presents. It is worth money, so it never prints. */
public record Code(String text) {
    private static final Pattern FORM = Pattern.compile("[A-Za-z0-9_-][A-Za-z0-9_.:@*-]{0,63}");
    private static final int HINT_CHARS = 4;

    /** Spaces do not count, and the full-width letters of a Chinese keyboard are the usual ones. */
    public static Optional<Code> parse(String typed) {
        String text = Normalizer.normalize(typed, Normalizer.Form.NFKC).replace(" ", "");
        return FORM.matcher(text).matches() ? Optional.of(new Code(text)) : Optional.empty();
    }

    @ReadsText
    static Code read(String field, String typed) {
        return parse(Text.line(field, typed, 128))
                .orElseThrow(() -> Refusal.invalid(field, "must be 1 to 64 letters, digits or _ - . : @ *"));
    }

    /** It has 75 random bits. The letter in front keeps a spreadsheet from taking it for a number. */
    static Code random() {
        return new Code("V" + Tokens.random(15));
    }

    /** The same in either case, and of no use in finding the code without the master key. */
    String id(Vault vault) {
        return Voucher.ID_PREFIX + vault.fingerprint("voucher " + text.toUpperCase(Locale.ROOT));
    }

    /** Enough of its end to talk about it by: never more than a third. */
    String hint() {
        return "…"
                + text.substring(text.length() - Math.min(HINT_CHARS, text.length() / 3))
                        .toUpperCase(Locale.ROOT);
    }

    @Override
    public String toString() {
        return "[voucher code]";
    }
}
