package dev.payonce.gateway.storedvalue.offline;

import dev.payonce.gateway.acquiring.payment.PaymentId;
import dev.payonce.gateway.acquiring.payment.Sale;
import dev.payonce.gateway.core.provider.PayCode;
import dev.payonce.gateway.infra.schema.Amount;
import dev.payonce.gateway.infra.schema.BusinessNumber;
import dev.payonce.gateway.infra.schema.Keywords;
import dev.payonce.gateway.infra.schema.TextLine;
import dev.payonce.gateway.infra.value.MerchantId;
import dev.payonce.gateway.infra.value.Money;
import dev.payonce.gateway.infra.value.OrderNo;
import jakarta.validation.constraints.Pattern;
import java.time.Instant;
import java.util.Currency;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/**
 * A sale that a till took with no network.
 *
 * @param orderNo Your own number for the sale. It is the idempotency key, and becomes the payment's number.
 * @param amount The price, in minor units.
 * @param currency The currency of the price. It must be that of the device's certificate.
 * @param subject What was sold. The account's statement shows it.
 * @param payCode The offline code that the till scanned.
 * @param acceptedAt When the till scanned the code, by its own clock.
 * @param store The store where the sale was made.
 * @param terminal The till that made the sale.
 * @param metadata Your own object, which the payment keeps: at most 4,096 characters of JSON, nested at most 5 deep.
 */
record IouRequest(
        @BusinessNumber String orderNo,
        @Amount long amount,
        Currency currency,
        @TextLine(127) String subject,

        @Pattern(regexp = "^89[0-9]{535}$", message = "is not an offline pay code")
        String payCode,

        Instant acceptedAt,
        @BusinessNumber @Nullable String store,
        @TextLine(64) @Nullable String terminal,
        @Keywords("{'type':['object','null']}") @Nullable ObjectNode metadata) {

    Iou.Upload upload(MerchantId merchant, int place) {
        String json = Sale.metadata("ious[" + place + "].metadata", metadata);
        var sale = new Sale(
                new Money(amount, currency), subject, new Sale.Origin(store, terminal, null, false), json, null);
        return new Iou.Upload(
                new PaymentId(merchant, new OrderNo(orderNo)),
                sale,
                PayCode.parse(payCode).orElseThrow(),
                acceptedAt);
    }

    @Override
    public String toString() {
        return "IOU " + orderNo;
    }
}
