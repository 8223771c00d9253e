package dev.payonce.gateway.providers.unionpay;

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

/** The facts about UnionPay. */
public final class UnionPayProvider extends OutsideProvider {
    static final String NAME = "unionpay";

    private static final Pattern PAY_CODES = Pattern.compile("62[0-9]{17}");
    private static final PayoutTerms PAYOUTS =
            new PayoutTerms(1, Pattern.compile("[0-9]{13,19}"), (_, _) -> true, Duration.ZERO);

    public UnionPayProvider() {
        super(NAME, new Words("UnionPay", "银联"));
    }

    @Override
    public Protocol protocol() {
        return UnionPay.PROTOCOL;
    }

    @Override
    public List<BillFormat> billFormats() {
        return List.of(UnionPayRecords.FORMAT);
    }

    @Override
    protected Optional<Pattern> payCodes() {
        return Optional.of(PAY_CODES);
    }

    @Override
    public Duration cutOffBeforeMidnight() {
        return Duration.ofHours(1);
    }

    @Override
    public Optional<PayoutTerms> payoutTerms() {
        return Optional.of(PAYOUTS);
    }

    /** From {@code payCardType}, or 支付卡类型 in a bill. */
    @Override
    protected Fund.Source sourceOf(String cardType) {
        return switch (cardType) {
            case "01" -> Fund.Source.DEBIT_CARD;
            case "02", "03" -> Fund.Source.CREDIT_CARD;
            case "04" -> Fund.Source.CARD;
            case "05", "06" -> Fund.Source.PREPAID;
            default -> Fund.Source.OTHER;
        };
    }

    @Override
    public Words appName() {
        return new Words("UnionPay", "云闪付");
    }

    @Override
    public boolean isOwnBrowser(String userAgent) {
        return userAgent.contains("UnionPay");
    }

    /** The checkout has no bridge to UnionPay's app. */
    @Override
    public boolean opensQrLinks() {
        return true;
    }
}
