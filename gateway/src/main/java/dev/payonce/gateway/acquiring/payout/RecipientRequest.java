package dev.payonce.gateway.acquiring.payout;

import dev.payonce.gateway.infra.schema.Keywords;
import dev.payonce.gateway.infra.schema.TextLine;
import dev.payonce.gateway.infra.value.Recipient;
import org.jspecify.annotations.Nullable;

/**
 * Whom the money is to go to.
 *
 * @param account A WeChat openid, an Alipay user id or login, or a card number.
 * @param name The holder's real name. Required for a card, for an Alipay login, and from 2,000 yuan at WeChat Pay.
 */
public record RecipientRequest(
        @TextLine(100) String account,

        @Keywords("{'type':['string','null']}") @TextLine(50) @Nullable
        String name) {
    public Recipient recipient() {
        return new Recipient(account, name);
    }

    @Override
    public String toString() {
        return recipient().toString();
    }
}
