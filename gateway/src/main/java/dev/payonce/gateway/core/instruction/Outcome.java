package dev.payonce.gateway.core.instruction;

import dev.payonce.gateway.infra.value.Fund;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What a message means, in terms that are the same for every provider. When in doubt, it is {@link Unknown}. */
public sealed interface Outcome {
    /** The money moved, at the provider's time {@code at} and from the payer's {@code funding}, if it gave those. */
    record Succeeded(String providerRef, @Nullable Instant at, List<Fund> funding) implements Outcome {
        public Succeeded(String providerRef, @Nullable Instant at) {
            this(providerRef, at, List.of());
        }
    }

    /**
     * The instruction is over and no money stays moved: refused, closed or reversed. A close or a reversal that the
     * provider carried out is reported so. With {@code reverseAnyway}, the provider wants a reversal all the same.
     */
    record Declined(String code, boolean reverseAnyway) implements Outcome {
        public Declined(String code) {
            this(code, false);
        }
    }

    /** A payout succeeded, and its money has since come back. */
    record Bounced(String providerRef) implements Outcome {}

    /** A peer has recorded the transfer under this id of its own, and will take the money. */
    record Prepared(String providerRef) implements Outcome {}

    /** The provider has it and is not done. {@code action} is what the payer needs, if this message brought it. */
    record Waiting(Map<String, String> action) implements Outcome {
        public Waiting() {
            this(Map.of());
        }
    }

    /** The message points to a result that only a query can confirm. {@code refusal} is its code, if it is bad news. */
    record Hinted(@Nullable String refusal) implements Outcome {}

    /** This call was refused and did nothing. That says nothing about any other call. */
    record Rejected(String code) implements Outcome {}

    /** This call provably never left. {@code standby} is where it can go instead; connectors leave that out. */
    record NotSent(String cause, @Nullable Route standby) implements Outcome {
        /** The cause, and the failure code, of a charge whose turn to be sent came too late. */
        public static final String TOO_LATE = "NOT_SENT_IN_TIME";

        public NotSent(String cause) {
            this(cause, null);
        }
    }

    /** The provider does not know the number. The request may still be on its way there. */
    record NotFound() implements Outcome {}

    /** A refund or payout that cannot go on until a person acts, as when the merchant's balance is short. */
    record Stuck(String code) implements Outcome {}

    /** A timeout, a reset, a server error, a bad signature or an unlisted code: nothing was learnt. */
    record Unknown(String cause) implements Outcome {}

    /** The charge is no longer wanted. */
    record Withdrawn() implements Outcome {}
}
