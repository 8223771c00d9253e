package dev.payonce.gateway.clearing.reconciliation;

import static dev.payonce.gateway.support.TestProviders.UNIONPAY;
import static dev.payonce.gateway.support.TestProviders.WECHAT;

import dev.payonce.gateway.core.provider.Provider;
import dev.payonce.gateway.infra.value.Beijing;
import dev.payonce.gateway.infra.value.MerchantId;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import org.awaitility.Awaitility;

/** The moments at which the providers' business days really end. */
public final class Cuts {
    private static final Duration LONGEST_TEST = Duration.ofSeconds(100);

    private Cuts() {}

    /** The sandbox ends a day by itself at the real cut, which would move a test's rows into another bill. */
    public static void keepClear(InstantSource clock) {
        Instant now = clock.instant();
        for (Provider provider : List.of(UNIONPAY, WECHAT)) {
            Instant cut = new ProviderAccount(new MerchantId(0), provider, "").endOf(Beijing.date(now));
            if (cut.isAfter(now) && cut.isBefore(now.plus(LONGEST_TEST))) {
                Awaitility.await().forever().until(() -> clock.instant().isAfter(cut.plusSeconds(1)));
            }
        }
    }
}
