package dev.payonce.gateway.app.demo;

import dev.payonce.gateway.acquiring.compliance.OfacFile;
import dev.payonce.gateway.acquiring.compliance.SanctionedName;
import dev.payonce.gateway.acquiring.fx.ExchangeRate;
import dev.payonce.gateway.acquiring.fx.Rates;
import dev.payonce.gateway.app.Areas;
import dev.payonce.gateway.core.api.Author;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.util.Currency;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Lets the demo take payments across the border. The rates are samples, and the list's names are made up. */
public final class DemoBorder {
    private static final String SOURCE = "sample, not a real rate";
    private static final Map<String, String> RATES =
            Map.of("JPY", "0.0475", "KWD", "23.25", "USD", "7.1", "EUR", "7.8");
    private static final List<SanctionedName> NAMES = List.of(
            new SanctionedName(1, "VILLAINOVA, Exampla", "individual", "SAMPLE", "Made up for the demo."),
            new SanctionedName(2, "NONESUCH SMUGGLING CO., LTD.", "entity", "SAMPLE", "Made up for the demo."));

    private DemoBorder() {}

    /** Renews the samples for a week. Whatever the operator has entered instead stays. */
    public static void open(Areas areas) {
        Author author = Author.of("demo", "Samples for the demo");
        Instant now = areas.infra.clock.instant();
        Rates rates = areas.acquiring.exchange.rates;
        var samples = new TreeMap<>(RATES);
        rates.all().stream()
                .filter(rate -> !rate.source().equals(SOURCE))
                .forEach(rate -> samples.remove(rate.currency().getCurrencyCode()));
        rates.set(
                author,
                samples.entrySet().stream()
                        .map(each -> new ExchangeRate(
                                Currency.getInstance(each.getKey()),
                                new BigDecimal(each.getValue()),
                                SOURCE,
                                now,
                                now.plus(Duration.ofDays(7))))
                        .toList(),
                false,
                now);
        if (areas.acquiring.compliance.list.parts().isEmpty()) {
            areas.acquiring.compliance.list.replace(author, OfacFile.SDN, NAMES, false);
            areas.core.switches.set(author, Rates.MARGINS, null, new Rates.Margins(100, Map.of()));
        }
    }
}
