package dev.payonce.gateway.support;

import dev.payonce.gateway.core.provider.Provider;

/** The providers, by name. */
public final class TestProviders {
    public static final Provider WECHAT = Provider.named("wechat");
    public static final Provider ALIPAY = Provider.named("alipay");
    public static final Provider UNIONPAY = Provider.named("unionpay");
    public static final Provider WALLET = Provider.named("wallet");
    public static final Provider PEER = Provider.named("peer");

    private TestProviders() {}
}
