package dev.payonce.gateway.providers.wechat;

import dev.payonce.gateway.core.provider.Provider;
import dev.payonce.gateway.infra.value.Words;
import java.util.regex.Pattern;

/** The facts about WeChat Pay. */
public final class WeChatProvider extends Provider {
    private static final Pattern PAY_CODES = Pattern.compile("1[0-5][0-9]{16}");

    public WeChatProvider() {
        super("wechat", new Words("WeChat Pay", "微信支付"), Kind.OUTSIDE);
    }

    @Override
    protected boolean issued(String payCode) {
        return PAY_CODES.matcher(payCode).matches();
    }
}
