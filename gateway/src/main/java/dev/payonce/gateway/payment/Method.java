package dev.payonce.gateway.payment;

import dev.payonce.gateway.instruction.Ask;
import dev.payonce.gateway.instruction.Flow;
import dev.payonce.gateway.value.PayCode;
import dev.payonce.gateway.value.Provider;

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
    record Order(Provider provider, Flow flow, Ask.Payer payer) implements Method {}
}
