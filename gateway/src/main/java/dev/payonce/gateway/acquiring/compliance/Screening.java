package dev.payonce.gateway.acquiring.compliance;

import dev.payonce.gateway.acquiring.payment.Extras;
import dev.payonce.gateway.acquiring.payment.PaymentId;
import dev.payonce.gateway.infra.database.Vault;
import dev.payonce.gateway.infra.value.Json;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What was checked of a payer, and when. It is stored with the payment, and the merchant is not shown it.
 *
 * @param nameHash recognises the name in a repeat
 * @param sealed the {@link Finding}, encrypted
 * @param screened whether a list was in force
 */
record Screening(
        @Nullable String country,
        @Nullable String nameHash,
        String sealed,
        boolean screened,
        Instant startedAt,
        Instant endedAt) {
    static final Extras.Key<Screening> KEY = Extras.Key.hidden("screening", Screening.class);

    /** The payer's name, and the listed names that it may be. */
    record Finding(@Nullable String name, List<SanctionedName> matches) {
        String seal(Vault vault, PaymentId payment) {
            return vault.seal(Json.write(this), "payer of " + payment);
        }
    }

    Finding finding(Vault vault, PaymentId payment) {
        return Json.MAPPER.readValue(vault.unseal(sealed, "payer of " + payment), Finding.class);
    }
}
