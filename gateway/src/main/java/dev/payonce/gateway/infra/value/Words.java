package dev.payonce.gateway.infra.value;

import static dev.payonce.gateway.infra.value.Provider.ALIPAY;
import static dev.payonce.gateway.infra.value.Provider.UNIONPAY;
import static dev.payonce.gateway.infra.value.Provider.WECHAT;

import org.jspecify.annotations.Nullable;

/** The gateway's own words, in both languages of a report. */
public record Words(String english, String chinese) {
    public static final Words NONE = new Words("", "");
    public static final Words TOTAL = new Words("Total", "合计");

    public enum Language {
        ZH,
        EN
    }

    public static Words of(@Nullable Provider provider) {
        return switch (provider) {
            case null -> NONE;
            case WECHAT -> new Words("WeChat Pay", "微信支付");
            case ALIPAY -> new Words("Alipay", "支付宝");
            case UNIONPAY -> new Words("UnionPay", "银联");
            case PEER -> new Words("Peer bank", "同业");
            case WALLET -> new Words("Stored value", "储值卡");
        };
    }

    public String in(Language language) {
        return language == Language.ZH ? chinese : english;
    }
}
