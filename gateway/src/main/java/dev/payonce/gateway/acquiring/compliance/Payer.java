package dev.payonce.gateway.acquiring.compliance;

import dev.payonce.gateway.acquiring.payment.Extras;
import dev.payonce.gateway.infra.schema.Keywords;
import dev.payonce.gateway.infra.schema.SchemaName;
import dev.payonce.gateway.infra.schema.TextLine;
import dev.payonce.gateway.infra.value.Refusal;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * Who pays, on the merchant's word.
 *
 * @param name The payer's full name. Required once a sanctions list is imported.
 * @param country The payer's country, as a two-letter ISO 3166 code. Required once a country is blocked.
 */
@SchemaName("")
public record Payer(
        @TextLine(MAX_NAME_CHARS) @Nullable String name,
        @Keywords("{'pattern':'^[A-Z]{2}$'}") @Nullable String country) {
    static final int MAX_NAME_CHARS = 140;

    /** What a request brings. It is not stored in this form. */
    public static final Extras.Key<Payer> KEY = new Extras.Key<>("payer", Payer.class);

    public Payer {
        if (country != null && !isCountry(country)) {
            throw Refusal.invalid("payer.country", "must be a two-letter ISO 3166 code in capitals, such as CN");
        }
        if (name != null) {
            requireName("payer.name", name);
        }
    }

    static boolean isCountry(@Nullable String code) {
        return code != null
                && Locale.getISOCountries(Locale.IsoCountryCode.PART1_ALPHA2).contains(code);
    }

    /** A name with no word in it, or with more than are compared, would pass unscreened. */
    static void requireName(String field, String name) {
        int words = NameNormalizer.words(name).size();
        if (words == 0 || words == NameNormalizer.MAX_WORDS) {
            throw Refusal.invalid(field, "must have from 1 to " + (NameNormalizer.MAX_WORDS - 1) + " words");
        }
    }

    /** A name is personal data, and must not reach a log. */
    @Override
    public String toString() {
        return "Payer";
    }
}
