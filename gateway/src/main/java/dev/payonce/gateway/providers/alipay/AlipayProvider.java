package dev.payonce.gateway.providers.alipay;

import dev.payonce.gateway.core.provider.PayoutTerms;
import dev.payonce.gateway.infra.file.TextFile;
import dev.payonce.gateway.infra.value.Recipient;
import dev.payonce.gateway.infra.value.Words;
import dev.payonce.gateway.providers.bill.BillFormat;
import dev.payonce.gateway.providers.connector.OutsideProvider;
import dev.payonce.gateway.providers.connector.Protocol;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** The facts about Alipay. */
public final class AlipayProvider extends OutsideProvider {
    static final String NAME = "alipay";

    private static final Pattern PAY_CODES = Pattern.compile("(2[5-9]|30)[0-9]{14,22}");

    /** Alipay's query can take a payout's success back. */
    private static final PayoutTerms PAYOUTS = new PayoutTerms(
            10, Pattern.compile("[!-~]{6,100}"), (_, recipient) -> !hasUserId(recipient), Duration.ofDays(7));

    public AlipayProvider() {
        super(NAME, new Words("Alipay", "支付宝"));
    }

    @Override
    public Protocol protocol() {
        return Alipay.PROTOCOL;
    }

    @Override
    public List<BillFormat> billFormats() {
        return List.of(AlipayTrades.FORMAT, AlipayFunds.FORMAT);
    }

    @Override
    public Optional<String> explainOtherFile(TextFile file) {
        return file.mentions("汇总查询")
                ? Optional.of("This is Alipay's summary (汇总), which has no rows. Give the zip, or the 明细 file in it.")
                : Optional.empty();
    }

    @Override
    protected Optional<Pattern> payCodes() {
        return Optional.of(PAY_CODES);
    }

    @Override
    public boolean hasFundStatement() {
        return true;
    }

    @Override
    public Optional<PayoutTerms> payoutTerms() {
        return Optional.of(PAYOUTS);
    }

    @Override
    public boolean takesCreditTerms() {
        return true;
    }

    @Override
    public boolean isOwnBrowser(String userAgent) {
        return userAgent.contains("AlipayClient");
    }

    @Override
    public String signInCodeParameter() {
        return "auth_code";
    }

    /** Alipay takes either its own id for a user, or the phone number or email address that they sign in with. */
    static boolean hasUserId(Recipient recipient) {
        return recipient.account().matches("2088[0-9]{12}");
    }
}
