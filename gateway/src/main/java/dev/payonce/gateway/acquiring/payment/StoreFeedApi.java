package dev.payonce.gateway.acquiring.payment;

import static dev.payonce.gateway.core.api.Scope.PAY;
import static dev.payonce.gateway.core.api.Scope.READ;

import dev.payonce.gateway.acquiring.store.Place;
import dev.payonce.gateway.acquiring.store.PlaceId;
import dev.payonce.gateway.acquiring.store.StoreFeed;
import dev.payonce.gateway.acquiring.store.Stores;
import dev.payonce.gateway.core.api.Allow;
import dev.payonce.gateway.core.api.Http;
import dev.payonce.gateway.core.api.Query;
import dev.payonce.gateway.core.api.Tag;
import dev.payonce.gateway.core.api.Wait;
import dev.payonce.gateway.infra.value.MerchantId;
import dev.payonce.gateway.infra.value.Page;
import org.jspecify.annotations.Nullable;

/** Where sales are made: stores, with their tills, tables and printed codes. */
@Tag("Stores")
public record StoreFeedApi(Stores stores, StoreFeed feed, PaymentTable payments, PaymentViews views) {
    /**
     * Where the caller has got to.
     *
     * @param after The `next` of the answer before. Without it, the latest ten come at once.
     */
    @Query
    record Position(@Nullable String after) {}

    /**
     * Follow a store's paid payments. An answer has at most 100, in the order in which they became known, and its `next`
     * is never null.
     *
     * @param storeNo The store to follow.
     */
    @Http("GET /v1/stores/{store_no}/paid")
    @Allow({PAY, READ})
    Page<PaymentView> followStore(MerchantId merchant, String storeNo, Position position, Wait wait) {
        Place store = stores.get(new PlaceId(merchant, storeNo, null));
        Page<PaymentId> paid = feed.follow(store.id(), position.after(), wait.duration())
                .map(orderNo -> new PaymentId(merchant, orderNo));
        return new Page<>(payments.getAll(paid.data()), paid.next()).map(views::of);
    }
}
