package dev.payonce.gateway.providers.unionpay;

import static java.util.Objects.requireNonNullElse;

import dev.payonce.gateway.core.instruction.Outcome;
import dev.payonce.gateway.core.instruction.Outcome.Succeeded;
import dev.payonce.gateway.core.instruction.Outcome.Unknown;
import dev.payonce.gateway.core.instruction.ProviderReport;
import dev.payonce.gateway.core.instruction.ReportedTerms;
import dev.payonce.gateway.infra.value.Money;
import dev.payonce.gateway.providers.connector.Form;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A message from UnionPay. {@code doubt} says why it cannot be believed, and is null once it is verified. */
record Answer(Form fields, @Nullable String doubt) {
    static final String YUAN = "156";

    private static final Pattern FEN = Pattern.compile("[0-9]{1,12}");
    private static final Set<String> NOT_KEPT =
            Set.of("signature", "signPubKeyCert", "encryptPubKeyCert", "qrNo", "accNo", "customerInfo");

    boolean verified() {
        return doubt == null;
    }

    /** The code of the call itself. */
    String code() {
        return requireNonNullElse(fields.quote("respCode"), "");
    }

    /** The code of the transaction that a query asked about. */
    String originalCode() {
        return requireNonNullElse(fields.quote("origRespCode"), "");
    }

    boolean isAbout(String txnType) {
        return fields.get("txnType").equals(txnType) && fields.has("orderId");
    }

    Unknown unknown() {
        return new Unknown(
                "respCode " + code() + (fields.has("origRespCode") ? ", origRespCode " + originalCode() : ""));
    }

    /** A success, provided that the message says what succeeded and for how much. */
    Outcome succeeded() {
        Optional<String> queryId = fields.token("queryId");
        return queryId.isPresent() && fields.has("orderId") && amount() != null
                ? new Succeeded(
                        queryId.get(),
                        null,
                        UnionPay.PROTOCOL.provider().fundOf(fields.get("payCardType")).stream()
                                .toList())
                : new Unknown("a success without its numbers or amount");
    }

    /** Nothing is read from a message that is not verified. */
    ProviderReport report(Function<Answer, Outcome> reading) {
        if (doubt != null) {
            return new ProviderReport(new Unknown(doubt), ReportedTerms.NONE, raw());
        }
        var echo = new ReportedTerms(
                fields.quote("orderId"), fields.quote("merId"), amount(), fields.attached("reqReserved"));
        boolean garbled = fields.has("txnAmt") && echo.amount() == null;
        return new ProviderReport(
                garbled ? new Unknown("txnAmt is not an amount in fen") : reading.apply(this), echo, raw());
    }

    String raw() {
        return Form.evidence(UnionPay.PROTOCOL.provider(), fields.text(NOT_KEPT));
    }

    private @Nullable Money amount() {
        boolean yuan = !fields.has("currencyCode") || fields.get("currencyCode").equals(YUAN);
        return yuan && FEN.matcher(fields.get("txnAmt")).matches()
                ? Money.fen(Long.parseLong(fields.get("txnAmt")))
                : null;
    }
}
