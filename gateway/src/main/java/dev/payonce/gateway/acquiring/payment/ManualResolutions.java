package dev.payonce.gateway.acquiring.payment;

import dev.payonce.gateway.core.instruction.InstructionNo;
import dev.payonce.gateway.core.instruction.Lifecycle;
import dev.payonce.gateway.core.instruction.ManualResolution;
import dev.payonce.gateway.infra.database.Database;
import dev.payonce.gateway.infra.value.Created;
import dev.payonce.gateway.infra.value.Refusal;

/** Takes a person's word as evidence, through the same rules as a provider's. */
public record ManualResolutions(Database database, Lifecycle<?> payments, Lifecycle<?> payouts) {

    /** Returns the business number that the instruction belongs to. */
    public Created<String> give(ManualResolution verdict) {
        InstructionNo no = verdict.no();
        String reference = database.with(handle -> handle.select(
                                "SELECT reference FROM instruction WHERE merchant_id = ? AND no = ?",
                                no.merchant().value(),
                                no.value())
                        .mapTo(String.class)
                        .findOne())
                .orElseThrow(() -> Refusal.notFound("refund or payout with that number"));
        return new Created<>(reference, !(no.isPayout() ? payouts : payments).endByHand(reference, verdict));
    }
}
