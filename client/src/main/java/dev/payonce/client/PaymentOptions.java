package dev.payonce.client;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The methods of {@link Payment.Request} that set a nested object in one call. */
abstract class PaymentOptions extends Fields<Payment.Request> {
    private record Payer(@Nullable String name, @Nullable String country) {}

    /** Forbids Huabei and credit cards. Only Alipay can then pay. */
    public Payment.Request forbidCredit() {
        return set("credit", Map.of("forbidden", true));
    }

    /** Huabei instalments: 3, 6 or 12. Only Alipay can then pay. */
    public Payment.Request instalments(int count, Payment.FeeBearer feeBorneBy) {
        return set("credit", Map.of("instalments", count, "fee_borne_by", Json.plain(feeBorneBy)));
    }

    /** Who is paying, for screening. The country is an ISO 3166 code. */
    public Payment.Request payer(@Nullable String name, @Nullable String country) {
        return set("payer", new Payer(name, country));
    }

    /** Credits this stored-value account once the payment is paid. */
    public Payment.Request topUp(String accountNo) {
        return topUp(accountNo, 0);
    }

    /** With a gift that can be spent but never cashed. That needs the scope {@code stored_value}. */
    public Payment.Request topUp(String accountNo, long bonus) {
        return set(
                "top_up",
                bonus == 0 ? Map.of("account_no", accountNo) : Map.of("account_no", accountNo, "bonus", bonus));
    }
}
