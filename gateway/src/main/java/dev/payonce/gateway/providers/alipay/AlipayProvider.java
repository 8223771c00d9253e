package dev.payonce.gateway.providers.alipay;

import dev.payonce.gateway.core.provider.Provider;
import dev.payonce.gateway.infra.value.Words;
import java.util.regex.Pattern;

/** The facts about Alipay. */
public final class AlipayProvider extends Provider {
    private static final Pattern PAY_CODES = Pattern.compile("(2[5-9]|30)[0-9]{14,22}");

    public AlipayProvider() {
        super("alipay", new Words("Alipay", "支付宝"), Kind.OUTSIDE);
    }

    @Override
    protected boolean issued(String payCode) {
        return PAY_CODES.matcher(payCode).matches();
    }
}
