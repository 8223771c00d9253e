package dev.payonce.gateway.acquiring.store;

import dev.payonce.gateway.core.change.Rule;
import dev.payonce.gateway.infra.value.MerchantId;
import org.jspecify.annotations.Nullable;

/** The address of a store, or with {@code terminalNo} of one of its terminals. */
public record PlaceId(
        MerchantId merchant, String storeNo, @Nullable String terminalNo) {
    static final String RULE = "store";

    static PlaceId of(Rule rule) {
        return new PlaceId(
                rule.owner(), rule.part(0), rule.name().equals(RULE + "/" + rule.part(0)) ? null : rule.part(1));
    }

    public Rule rule() {
        return terminalNo == null ? Rule.of(merchant, RULE, storeNo) : Rule.of(merchant, RULE, storeNo, terminalNo);
    }

    /** The store itself. */
    public PlaceId store() {
        return new PlaceId(merchant, storeNo, null);
    }
}
