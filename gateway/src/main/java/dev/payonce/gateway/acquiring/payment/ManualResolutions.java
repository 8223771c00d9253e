package dev.payonce.gateway.acquiring.payment;

import dev.payonce.gateway.core.instruction.InstructionKind;
import dev.payonce.gateway.core.instruction.InstructionNo;
import dev.payonce.gateway.core.instruction.InstructionTable;
import dev.payonce.gateway.core.instruction.Lifecycle;
import dev.payonce.gateway.core.instruction.ManualResolution;
import dev.payonce.gateway.infra.database.Database;
import dev.payonce.gateway.infra.database.Row;
import dev.payonce.gateway.infra.value.Created;
import dev.payonce.gateway.infra.value.Refusal;

/** Takes a person's word as evidence, through the same rules as a provider's. */
public record ManualResolutions(Database database, Lifecycle<?> payments, Lifecycle<?> payouts) {

    /** Returns the business number that the instruction belongs to. */
    Created<String> resolve(ManualResolution resolution) {
        InstructionNo no = resolution.no();
        InstructionTable.Purpose purpose = database.with(handle -> handle.select(
                                "SELECT kind, reference FROM instruction WHERE merchant_id = ? AND no = ?",
                                no.merchant().value(),
                                no.value())
                        .map(Row.mapper(InstructionTable.Purpose::read))
                        .findOne())
                .orElseThrow(() -> Refusal.notFound("refund or payout with that number"));
        Lifecycle<?> lifecycle = purpose.kind() == InstructionKind.PAYOUT ? payouts : payments;
        return new Created<>(purpose.reference(), !lifecycle.endByHand(purpose.reference(), resolution));
    }
}
