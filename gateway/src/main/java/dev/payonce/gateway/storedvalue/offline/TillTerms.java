package dev.payonce.gateway.storedvalue.offline;

import dev.payonce.gateway.infra.schema.Amount;
import dev.payonce.gateway.infra.schema.SchemaName;
import java.time.Instant;
import java.util.List;

/**
 * All that a till needs in order to check codes with no network. None of it can make a code.
 *
 * @param now The gateway's clock, by which to correct the till's.
 * @param takeUntil Take no IOU from then on without fetching the terms again.
 * @param issuerKey The key to verify certificates with: a SubjectPublicKeyInfo on P-256, in Base64.
 * @param windowSeconds How far a code's time may be from the sale's, either way.
 * @param paymentLimit The most for one IOU, in minor units.
 * @param tillTotal The most that a till may have taken and not uploaded, in minor units.
 * @param refusedDevices The devices whose codes the till must not take.
 */
@SchemaName("OfflineTerms")
record TillTerms(
        Instant now,
        Instant takeUntil,
        String issuerKey,
        long windowSeconds,
        @Amount long paymentLimit,
        long tillTotal,
        List<String> refusedDevices) {}
