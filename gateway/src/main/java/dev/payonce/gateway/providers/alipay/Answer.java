package dev.payonce.gateway.providers.alipay;

import static java.util.Objects.requireNonNullElse;

import dev.payonce.gateway.core.instruction.Outcome;
import dev.payonce.gateway.core.instruction.Outcome.Declined;
import dev.payonce.gateway.core.instruction.Outcome.Succeeded;
import dev.payonce.gateway.core.instruction.Outcome.Unknown;
import dev.payonce.gateway.core.instruction.ProviderReport;
import dev.payonce.gateway.core.instruction.ReportedTerms;
import dev.payonce.gateway.providers.connector.Form;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A message from Alipay. {@code doubt} says why it cannot be believed, and is null once its signature is verified. */
record Answer(Form fields, String text, @Nullable String doubt) {
    static final String OK = "10000";

    private static final Set<String> CREDENTIAL_ERRORS = Set.of("20001", "40001", "40002", "40003", "40006");

    boolean verified() {
        return doubt == null;
    }

    /** The most specific code that it carries. */
    String code() {
        return requireNonNullElse(fields.quote(fields.has("sub_code") ? "sub_code" : "code"), "no code");
    }

    /** The code of a business outcome, such as {@code ACQ.PAYMENT_FAIL}, or else the gateway's general one. */
    String result() {
        String code = fields.get("code");
        if (!code.equals("40004")) {
            return code;
        }
        // Some calls leave the prefix off.
        String subCode = fields.get("sub_code");
        return subCode.startsWith("ACQ.") ? subCode : "ACQ." + subCode;
    }

    /** Whether Alipay's gateway turned the call away for its keys, parameters or permissions. */
    boolean turnedAway() {
        return CREDENTIAL_ERRORS.contains(fields.get("code"));
    }

    Unknown unknown() {
        return new Unknown(doubt == null ? code() : doubt);
    }

    /** A report on the trade that the message names. */
    ProviderReport aboutTrade(Function<Answer, Outcome> reading) {
        var echo = new ReportedTerms(
                fields.quote("out_trade_no"),
                fields.quote("seller_id"),
                Yuan.parse(fields.get("total_amount")),
                fields.attached("passback_params"));
        boolean garbled = fields.has("total_amount") && echo.amount() == null;
        return report(garbled ? _ -> new Unknown("unreadable total_amount") : reading, echo);
    }

    /** Nothing is read from a message that is not verified. */
    ProviderReport report(Function<Answer, Outcome> reading, ReportedTerms echo) {
        return verified()
                ? new ProviderReport(reading.apply(this), echo, raw())
                : new ProviderReport(unknown(), ReportedTerms.NONE, raw());
    }

    /** A success, provided that the message says what succeeded and for how much. */
    Outcome succeeded(String numberField, String amountField, String timeField) {
        Optional<String> tradeNo = fields.token("trade_no");
        return tradeNo.isPresent() && fields.has(numberField) && Yuan.parse(fields.get(amountField)) != null
                ? new Succeeded(tradeNo.get(), time(timeField), FundBills.of(this))
                : new Unknown("a success without its numbers or amount");
    }

    /** An end with no money kept, provided that the message says which trade ended. */
    Outcome ended(String code) {
        return fields.has("out_trade_no") ? new Declined(code) : new Unknown(code + " without out_trade_no");
    }

    String raw() {
        return Form.evidence(Alipay.PROTOCOL.provider(), text);
    }

    @Nullable
    Instant time(String name) {
        try {
            return fields.has(name) ? Client.TIME.parse(fields.get(name), Instant::from) : null;
        } catch (DateTimeParseException _) {
            return null;
        }
    }
}
