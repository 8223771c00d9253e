package dev.payonce.gateway.acquiring.payment;

import dev.payonce.gateway.core.instruction.Flow;
import dev.payonce.gateway.core.instruction.InstructionRequest;
import dev.payonce.gateway.core.provider.PayCode;
import dev.payonce.gateway.core.provider.Provider;

/** How an attempt is to be paid. */
public sealed interface Method {
    Provider provider();

    /** The till scanned the payer. */
    record Scan(PayCode payCode) implements Method {
        @Override
        public Provider provider() {
            return payCode.provider();
        }
    }

    /** The payer is handed a QR code, a link or signed parameters. */
    record Order(Provider provider, Flow flow, InstructionRequest.Payer payer) implements Method {}
}
