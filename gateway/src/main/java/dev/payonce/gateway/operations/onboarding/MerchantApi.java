package dev.payonce.gateway.operations.onboarding;

import static dev.payonce.gateway.core.api.Scope.ADMIN;
import static dev.payonce.gateway.infra.value.Refusal.Kind.CONFLICT;
import static dev.payonce.gateway.infra.value.Refusal.Kind.UNPROCESSABLE;

import dev.payonce.gateway.acquiring.store.Stores;
import dev.payonce.gateway.core.api.Allow;
import dev.payonce.gateway.core.api.Author;
import dev.payonce.gateway.core.api.Http;
import dev.payonce.gateway.core.api.NoApproval;
import dev.payonce.gateway.core.api.Paging;
import dev.payonce.gateway.core.api.Query;
import dev.payonce.gateway.core.api.Refuses;
import dev.payonce.gateway.core.api.Tag;
import dev.payonce.gateway.core.merchant.Merchants;
import dev.payonce.gateway.infra.schema.BusinessNumber;
import dev.payonce.gateway.infra.schema.TextLine;
import dev.payonce.gateway.infra.value.Created;
import dev.payonce.gateway.infra.value.MerchantId;
import dev.payonce.gateway.infra.value.Page;
import org.jspecify.annotations.Nullable;

/** The businesses that take payments through this installation. */
@Tag("Merchants")
public record MerchantApi(Merchants merchants, Stores stores) {
    /**
     * A business that takes payments.
     *
     * @param id The merchant's id, which the gateway gave it.
     * @param merchantNo Your own number for the merchant. Null if it has none.
     * @param name The name that payers see.
     * @param version The id of the merchant's latest change, or 0. Send it back as `if_version`.
     */
    record MerchantView(long id, @Nullable String merchantNo, String name, long version) {
        static MerchantView of(Merchants.Merchant merchant) {
            return new MerchantView(merchant.id().value(), merchant.merchantNo(), merchant.name(), merchant.version());
        }
    }

    /**
     * A new merchant.
     *
     * @param merchantNo Your own number for the merchant. It is the idempotency key.
     * @param name The name that payers see.
     */
    record MerchantRequest(
            @BusinessNumber @Nullable String merchantNo,
            @TextLine(64) String name) {}

    /**
     * What changes about a merchant. A field that is left out stays as it is.
     *
     * @param merchantNo A number for a merchant that has none. It cannot be changed later.
     * @param name The new name.
     */
    record MerchantChange(
            @BusinessNumber @Nullable String merchantNo,
            @TextLine(64) @Nullable String name) {}

    /**
     * Which merchants are listed.
     *
     * @param name Any part of the name.
     * @param merchantNo The whole of your own number for the merchant.
     */
    @Query
    record Filter(@Nullable String name, @Nullable String merchantNo) {}

    /**
     * Add a merchant. With a `merchant_no`, a repeat is safe and the name may be another merchant's. Without one, a name
     * that is taken gets 409 `name_taken`.
     */
    @Http("POST /v1/admin/merchants")
    @Allow(ADMIN)
    @NoApproval
    @Refuses({CONFLICT, UNPROCESSABLE})
    Created<MerchantView> createMerchant(MerchantRequest request, Author author) {
        return merchants.add(author, request.merchantNo(), request.name()).map(MerchantView::of);
    }

    /** List the merchants. */
    @Http("GET /v1/admin/merchants")
    @Allow(ADMIN)
    Page<MerchantView> listMerchants(Filter filter, Paging paging) {
        return merchants
                .list(filter.name(), filter.merchantNo(), paging.serialCursor(0), paging.limit())
                .map(MerchantView::of);
    }

    /** Read a merchant. */
    @Http("GET /v1/admin/merchants/{merchant}")
    @Allow(ADMIN)
    MerchantView getMerchant(MerchantId merchant) {
        return MerchantView.of(merchants.get(merchant));
    }

    /** Rename a merchant, or give a number to one that has none. */
    @Http("PATCH /v1/admin/merchants/{merchant}")
    @Allow(ADMIN)
    @NoApproval
    @Refuses({CONFLICT, UNPROCESSABLE})
    MerchantView changeMerchant(MerchantId merchant, MerchantChange change, Author author) {
        return MerchantView.of(stores.updateMerchant(
                merchant, handle -> merchants.change(handle, author, merchant, change.merchantNo(), change.name())));
    }
}
