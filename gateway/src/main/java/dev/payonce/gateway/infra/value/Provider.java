package dev.payonce.gateway.infra.value;

import java.util.Currency;
import java.util.List;
import java.util.regex.Pattern;

/** A wallet or card network that can charge a payer. */
public enum Provider {
    WECHAT("1[0-5][0-9]{16}"),
    ALIPAY("(2[5-9]|30)[0-9]{14,22}"),
    UNIONPAY("62[0-9]{17}"),
    /** The merchant's own stored-value accounts. The gateway seals the short codes, and a phone signs the long ones. */
    WALLET("88[0-9]{28}|89[0-9]{535}"),
    /** Another bank. It takes transfers only, so it has no channel and no pay codes. */
    PEER("(?!)");

    /** The providers that are other companies. */
    public static final List<Provider> OUTSIDE = List.of(WECHAT, ALIPAY, UNIONPAY);

    private final Pattern payCodes;

    Provider(String payCodes) {
        this.payCodes = Pattern.compile(payCodes);
    }

    /** The currency that an account at this provider is billed in. The wallet's accounts end with theirs. */
    public Currency currencyOf(String payee) {
        return this == WALLET ? Currency.getInstance(payee.substring(payee.lastIndexOf('-') + 1)) : Money.CNY;
    }

    boolean issued(String payCode) {
        return payCodes.matcher(payCode).matches();
    }
}
