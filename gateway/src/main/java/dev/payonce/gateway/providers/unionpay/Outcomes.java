package dev.payonce.gateway.providers.unionpay;

import dev.payonce.gateway.core.instruction.Outcome;
import dev.payonce.gateway.core.instruction.Outcome.Declined;
import dev.payonce.gateway.core.instruction.Outcome.Hinted;
import dev.payonce.gateway.core.instruction.Outcome.NotFound;
import dev.payonce.gateway.core.instruction.Outcome.Rejected;
import dev.payonce.gateway.core.instruction.Outcome.Stuck;
import dev.payonce.gateway.core.instruction.Outcome.Unknown;
import dev.payonce.gateway.core.instruction.Outcome.Waiting;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What each of UnionPay's verified messages means. Whatever is not listed here is unknown. */
final class Outcomes {
    static final String PURCHASE = "01";
    static final String REFUND = "04";
    static final String PAYOUT = "12";
    static final String REVERSAL = "99";

    /** UnionPay's two-digit codes, by what they say. */
    enum Code {
        OK("00"),
        OK_WITH_DEFECT("A6"),
        IN_PROGRESS("05", "70", "83"),
        /** The gateway is closed, or the request's format or signature is wrong. */
        TURNED_AWAY("02", "10", "11", "13"),
        /** The merchant's state, permissions or hours. */
        NOT_ALLOWED("31", "32", "39"),
        FAILED(
                "01", "30", "33", "38", "43", "60", "61", "62", "63", "65", "66", "67", "68", "69", "73", "78", "80",
                "81"),
        SHORT_OF_FUNDS("64"),
        NO_SUCH_TRANSACTION("34"),
        /** The original is missing, in the wrong state, or does not match. */
        WRONG_ORIGINAL("35", "36"),
        DUPLICATE("12"),
        ALREADY_RETURNED("45"),
        /** Debited, with a later step unknown or failed. */
        NEEDS_A_PERSON("42", "74", "75"),
        UNLISTED;

        private static final Map<String, Code> BY_DIGITS = Stream.of(values())
                .flatMap(code -> code.digits.stream().map(digits -> Map.entry(digits, code)))
                .collect(Collectors.toUnmodifiableMap(Map.Entry::getKey, Map.Entry::getValue));

        @SuppressWarnings("ImmutableEnumChecker")
        private final List<String> digits;

        Code(String... digits) {
            this.digits = List.of(digits);
        }

        static Code of(String digits) {
            return BY_DIGITS.getOrDefault(digits, UNLISTED);
        }
    }

    private Outcomes() {}

    static Outcome ofPay(Answer answer) {
        return switch (Code.of(answer.code())) {
            case OK, OK_WITH_DEFECT -> new Hinted(null);
            case IN_PROGRESS -> new Waiting();
            case TURNED_AWAY, NOT_ALLOWED -> new Rejected(answer.code());
            case FAILED, SHORT_OF_FUNDS -> new Declined(answer.code());
            default -> answer.unknown();
        };
    }

    static Outcome ofOrder(Answer answer) {
        Optional<String> qrCode = answer.fields().token("qrCode");
        return switch (Code.of(answer.code())) {
            case OK ->
                qrCode.isPresent() && answer.isAbout(PURCHASE)
                        ? new Waiting(Map.of("qr_code", qrCode.get()))
                        : new Unknown("an order without orderId or qrCode");
            case TURNED_AWAY, NOT_ALLOWED, FAILED, SHORT_OF_FUNDS -> new Rejected(answer.code());
            default -> answer.unknown();
        };
    }

    /** {@link Declined} here speaks for this call alone. The caller must rule out an earlier one. */
    static Outcome ofRefund(Answer answer) {
        return switch (Code.of(answer.code())) {
            case OK, OK_WITH_DEFECT -> new Hinted(null);
            case IN_PROGRESS, DUPLICATE -> new Waiting();
            case TURNED_AWAY, NOT_ALLOWED, ALREADY_RETURNED, NO_SUCH_TRANSACTION -> new Rejected(answer.code());
            case SHORT_OF_FUNDS, NEEDS_A_PERSON -> new Stuck(answer.code());
            case FAILED, WRONG_ORIGINAL -> new Declined(answer.code());
            case UNLISTED -> answer.unknown();
        };
    }

    static Outcome ofReversal(Answer answer) {
        return switch (Code.of(answer.code())) {
            case OK -> answer.isAbout(REVERSAL) ? new Declined("REVERSED") : answer.unknown();
            case NO_SUCH_TRANSACTION -> new NotFound();
            case DUPLICATE, ALREADY_RETURNED -> new Hinted(null);
            case TURNED_AWAY, NOT_ALLOWED, FAILED, SHORT_OF_FUNDS, WRONG_ORIGINAL -> new Rejected(answer.code());
            default -> answer.unknown();
        };
    }

    /** The answer must be about a transaction of this {@code txnType}: a reversal shares its purchase's number. */
    static Outcome ofQuery(Answer answer, String txnType) {
        return switch (Code.of(answer.code())) {
            case OK ->
                answer.isAbout(txnType)
                        ? ofOriginal(answer, !txnType.equals(PURCHASE))
                        : new Unknown("an answer about another transaction");
            case NO_SUCH_TRANSACTION -> new NotFound();
            default -> answer.unknown();
        };
    }

    private static Outcome ofOriginal(Answer answer, boolean outgoing) {
        String code = answer.originalCode();
        return switch (Code.of(code)) {
            case OK, OK_WITH_DEFECT -> answer.succeeded();
            case IN_PROGRESS -> new Waiting();
            case FAILED, SHORT_OF_FUNDS, NOT_ALLOWED -> new Declined(code);
            case WRONG_ORIGINAL -> outgoing ? new Declined(code) : answer.unknown();
            case NEEDS_A_PERSON, ALREADY_RETURNED -> outgoing ? new Stuck(code) : answer.unknown();
            default -> answer.unknown();
        };
    }

    static Outcome ofCallback(Answer notice) {
        if (!notice.isAbout(PURCHASE) && !notice.isAbout(REFUND) && !notice.isAbout(PAYOUT)) {
            return new Unknown("txnType " + notice.fields().quote("txnType"));
        }
        // Signed answers also say 00, for "accepted" or "the query ran". Neither may pass for a result.
        boolean result = notice.fields().has("settleDate") && !notice.fields().has("origRespCode");
        return switch (Code.of(notice.code())) {
            case OK -> result ? notice.succeeded() : new Hinted(null);
            case OK_WITH_DEFECT, FAILED, SHORT_OF_FUNDS -> new Hinted(null);
            default -> notice.unknown();
        };
    }
}
