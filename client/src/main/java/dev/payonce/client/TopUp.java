package dev.payonce.client;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** A credit to an account, on the merchant's word. */
public record TopUp(
        String topUpNo,
        String accountNo,
        long amount,
        long bonus,
        String currency,
        @Nullable String note,
        Instant createdAt) {

    public static final class Request extends Fields<Request> {
        public Request(String topUpNo, String accountNo, long amount) {
            set("top_up_no", topUpNo);
            set("account_no", accountNo);
            set("amount", amount);
        }

        /** A gift with it, which can be spent but never cashed. The amount may then be 0. */
        public Request bonus(long bonus) {
            return set("bonus", bonus);
        }

        /** Shown in the account's statement. */
        public Request note(String note) {
            return set("note", note);
        }
    }
}
