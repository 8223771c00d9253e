package dev.payonce.gateway.providers.wechat;

import dev.payonce.gateway.core.provider.PayoutTerms;
import dev.payonce.gateway.infra.value.Fund;
import dev.payonce.gateway.infra.value.Words;
import dev.payonce.gateway.providers.bill.BillFormat;
import dev.payonce.gateway.providers.connector.OutsideProvider;
import dev.payonce.gateway.providers.connector.Protocol;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** The facts about WeChat Pay. */
public final class WeChatProvider extends OutsideProvider {
    static final String NAME = "wechat";

    private static final Pattern PAY_CODES = Pattern.compile("1[0-5][0-9]{16}");
    private static final long NAME_NEEDED_FROM_FEN = 200_000;
    private static final PayoutTerms PAYOUTS = new PayoutTerms(
            10,
            Pattern.compile("[A-Za-z0-9_-]{6,64}"),
            (amount, _) -> amount.minor() >= NAME_NEEDED_FROM_FEN,
            Duration.ZERO);

    public WeChatProvider() {
        super(NAME, new Words("WeChat Pay", "微信支付"));
    }

    @Override
    public Protocol protocol() {
        return WeChatPay.PROTOCOL;
    }

    @Override
    public List<BillFormat> billFormats() {
        return List.of(WeChatTrades.FORMAT, WeChatFunds.FORMAT);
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
    public String billFileType() {
        return "csv.gz";
    }

    @Override
    public Optional<PayoutTerms> payoutTerms() {
        return Optional.of(PAYOUTS);
    }

    /** From {@code bank_type}, or 付款银行 in a bill. {@code OTHERS} is anything but a card, so it may be credit too. */
    @Override
    protected Fund.Source sourceOf(String cardType) {
        return switch (cardType.substring(cardType.lastIndexOf('_') + 1)) {
            case "DEBIT" -> Fund.Source.DEBIT_CARD;
            case "CREDIT" -> Fund.Source.CREDIT_CARD;
            case "CFT", "LQT" -> Fund.Source.BALANCE;
            default -> Fund.Source.OTHER;
        };
    }

    @Override
    public Words appName() {
        return new Words("WeChat", "微信");
    }

    @Override
    public boolean isOwnBrowser(String userAgent) {
        return userAgent.contains("MicroMessenger");
    }

    @Override
    public boolean needsPayerIp() {
        return true;
    }
}
