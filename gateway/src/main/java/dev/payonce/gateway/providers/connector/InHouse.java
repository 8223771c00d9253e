package dev.payonce.gateway.providers.connector;

import dev.payonce.gateway.core.instruction.Dispatch;
import dev.payonce.gateway.core.instruction.InHouseAnswer;
import dev.payonce.gateway.infra.value.Refusal;

/** A connector whose provider is in our own database. A new instruction is answered here, and is never sent. */
public interface InHouse extends Connector, ChargeFollowUp {
    /**
     * What becomes of an instruction that is about to be recorded. It writes nothing.
     *
     * @throws Refusal if the instruction should not be recorded at all
     */
    InHouseAnswer answer(Dispatch draft);
}
