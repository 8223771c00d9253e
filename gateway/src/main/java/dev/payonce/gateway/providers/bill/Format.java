package dev.payonce.gateway.providers.bill;

import dev.payonce.gateway.core.provider.Provider;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** The tables that bills come in, each known by two of its columns. */
@SuppressWarnings("ImmutableEnumChecker") // A provider never changes.
enum Format {
    WECHAT_TRADES(Provider.named("wechat"), BillKind.TRADES, "微信订单号", "交易状态"),
    WECHAT_FUNDS(Provider.named("wechat"), BillKind.FUNDS, "资金流水单号", "收支类型"),
    ALIPAY_TRADES(Provider.named("alipay"), BillKind.TRADES, "支付宝交易号", "完成时间"),
    ALIPAY_FUNDS(Provider.named("alipay"), BillKind.FUNDS, "账务流水号", "发生时间"),
    WALLET_TRADES(Provider.named("wallet"), BillKind.TRADES, WalletTrades.NUMBER, WalletTrades.ACCOUNT);

    private final Provider provider;
    private final BillKind kind;
    private final String first;
    private final String second;

    Format(Provider provider, BillKind kind, String first, String second) {
        this.provider = provider;
        this.kind = kind;
        this.first = first;
        this.second = second;
    }

    static Optional<Format> of(Predicate<String> hasColumn) {
        return Stream.of(values())
                .filter(format -> hasColumn.test(format.first) && hasColumn.test(format.second))
                .findFirst();
    }

    Layout open(List<Line> title, Line header, Tally tally) {
        tally.begin(provider, kind);
        if (provider.equals(Provider.named("alipay"))) {
            AlipayFrame.readTitle(title, tally);
        }
        return switch (this) {
            case WECHAT_TRADES -> new WeChatTrades(header, tally);
            case WECHAT_FUNDS -> new WeChatFunds(header);
            case ALIPAY_TRADES -> new AlipayTrades(header);
            case ALIPAY_FUNDS -> new AlipayFunds(header);
            case WALLET_TRADES -> new WalletTrades(title, header, tally);
        };
    }
}
