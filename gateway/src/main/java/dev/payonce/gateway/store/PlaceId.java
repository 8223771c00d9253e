package dev.payonce.gateway.store;

import dev.payonce.gateway.value.MerchantId;
import org.jspecify.annotations.Nullable;

/** The address of a store, or with {@code terminalNo} of one of its terminals. */
public record PlaceId(
        MerchantId merchant, String storeNo, @Nullable String terminalNo) {
    /** The store itself. */
    public PlaceId store() {
        return new PlaceId(merchant, storeNo, null);
    }
}
