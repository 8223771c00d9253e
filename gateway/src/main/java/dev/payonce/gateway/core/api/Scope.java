package dev.payonce.gateway.core.api;

import java.util.Set;

/** What a key may do. */
public enum Scope {
    /** Create and close payments, and follow one by its number. This is all that a till needs. */
    PAY,
    /** Create refunds, and follow one by its number. */
    REFUND,
    /** Send money out, and follow a payout by its number. A key has this only if it is asked for by name. */
    PAYOUT,
    /** Read and list everything of the merchant's, and change nothing. */
    READ,
    /** Set up webhook endpoints and stores, replay events, and issue vouchers. */
    MANAGE,
    /** Make and move stored value: accounts, top-ups, pay codes, links, transfers and peers. It is never a default. */
    STORED_VALUE,
    /** Upload bills and resolve discrepancies. A bill is believed, so a key has this only if it is asked for. */
    RECONCILE,
    /** The operator's own calls. Such a key belongs to no merchant. */
    ADMIN,
    /** Scrape the metrics, and nothing else. Such a key belongs to no merchant either. */
    METRICS;

    /** The scopes of keys that belong to no merchant. */
    public static final Set<Scope> INSTALLATION = Set.of(ADMIN, METRICS);

    /** The scopes of keys that can neither send money out, nor make it, nor change who can. */
    public static final Set<Scope> LOW_RISK = Set.of(PAY, READ, METRICS);

    /** What a merchant's key may do unless it is told otherwise. */
    public static final Set<Scope> MERCHANT = Set.of(PAY, REFUND, READ, MANAGE);
}
