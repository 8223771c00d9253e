package dev.payonce.gateway.providers.unionpay;

import dev.payonce.gateway.core.provider.Provider;
import dev.payonce.gateway.infra.value.Words;
import java.time.Duration;
import java.util.regex.Pattern;

/** The facts about UnionPay. */
public final class UnionPayProvider extends Provider {
    private static final Pattern PAY_CODES = Pattern.compile("62[0-9]{17}");

    public UnionPayProvider() {
        super("unionpay", new Words("UnionPay", "银联"), Kind.OUTSIDE);
    }

    @Override
    protected boolean issued(String payCode) {
        return PAY_CODES.matcher(payCode).matches();
    }

    @Override
    public Duration cutOffBeforeMidnight() {
        return Duration.ofHours(1);
    }
}
