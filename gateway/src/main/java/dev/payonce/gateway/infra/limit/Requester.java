package dev.payonce.gateway.infra.limit;

import static java.util.Objects.requireNonNullElse;

import dev.payonce.gateway.infra.value.MerchantId;

/**
 * Whom the current thread works for. Limits are shared fairly between tenants.
 *
 * @param tenant a merchant's id, or the name of a caller that belongs to no merchant
 * @param credential the key or the user within the tenant
 */
public record Requester(Object tenant, String credential) {
    /** Everyone who has shown no key: payers and providers too. */
    public static final Requester ANONYMOUS = new Requester("anonymous", "anyone");

    private static final Requester NODE = background(MerchantId.INSTALLATION);
    private static final ThreadLocal<Requester> CURRENT = new ThreadLocal<>();

    public static Requester background(MerchantId merchant) {
        return new Requester(merchant, "background");
    }

    public static Requester current() {
        return requireNonNullElse(CURRENT.get(), NODE);
    }

    /** Holds until another is set, or the thread ends. */
    public void makeCurrent() {
        CURRENT.set(this);
    }
}
