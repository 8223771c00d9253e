package dev.payonce.gateway.acquiring.voucher;

import static dev.payonce.gateway.core.api.Scope.MANAGE;
import static dev.payonce.gateway.core.api.Scope.READ;
import static dev.payonce.gateway.infra.value.Refusal.Kind.THROTTLED;
import static dev.payonce.gateway.infra.value.Refusal.Kind.UNPROCESSABLE;

import dev.payonce.gateway.core.api.Allow;
import dev.payonce.gateway.core.api.ApprovalBy;
import dev.payonce.gateway.core.api.ApprovalNeed;
import dev.payonce.gateway.core.api.Http;
import dev.payonce.gateway.core.api.NoApproval;
import dev.payonce.gateway.core.api.Paging;
import dev.payonce.gateway.core.api.Query;
import dev.payonce.gateway.core.api.Refuses;
import dev.payonce.gateway.core.api.Tag;
import dev.payonce.gateway.infra.value.Created;
import dev.payonce.gateway.infra.value.MerchantId;
import dev.payonce.gateway.infra.value.Page;
import java.time.Instant;
import java.time.InstantSource;
import org.jspecify.annotations.Nullable;

/** Codes that take money off a price, issued one by one or by the batch, and their uses. */
@Tag("Vouchers")
record VoucherApi(VoucherTable table, Issuing issuing, InstantSource clock) {
    /**
     * A voucher with a code of your own choosing.
     *
     * @param code 1 to 64 letters, digits or _ - . : @ *. Case and spaces do not count. It is the idempotency key.
     */
    record VoucherRequest(Code code) {}

    /**
     * A change to a voucher, or to a whole batch.
     *
     * @param disabled True stops new uses. What is already reserved is honoured.
     */
    record VoucherChange(Boolean disabled) {}

    /**
     * Which vouchers are listed.
     *
     * @param batchNo Only the vouchers of this batch.
     */
    @Query
    record Filter(@Nullable String batchNo) {}

    /** Issue a voucher, once for its code. */
    @Http("POST /v1/vouchers")
    @Allow(MANAGE)
    @ApprovalBy("issued")
    @Refuses(UNPROCESSABLE)
    Created<VoucherView> issueVoucher(MerchantId merchant, VoucherRequest request, Offer offer) {
        return issuing.issue(merchant, request.code(), offer);
    }

    /** The code is a secret, so the request is on record under the voucher's id. */
    ApprovalNeed issued(MerchantId merchant, VoucherRequest request, Offer offer) {
        return ApprovalNeed.forAmount(merchant, offer.worth(1)).numbered(table.id(request.code()));
    }

    /** List vouchers, newest first, without their codes. */
    @Http("GET /v1/vouchers")
    @Allow(READ)
    Page<VoucherView> listVouchers(MerchantId merchant, Filter filter, Paging paging) {
        Instant now = clock.instant();
        return table.list(merchant, filter.batchNo(), paging.serialCursor(Long.MAX_VALUE), paging.limit())
                .map(voucher -> VoucherView.of(voucher, null, now));
    }

    /**
     * Read a voucher.
     *
     * @param code The voucher's id, or its code. Prefer the id: proxies log paths.
     */
    @Http("GET /v1/vouchers/{code}")
    @Allow({READ, MANAGE})
    VoucherView getVoucher(MerchantId merchant, String code) {
        return issuing.get(merchant, code);
    }

    /**
     * Disable or enable a voucher.
     *
     * @param code The voucher's id, or its code. Prefer the id: proxies log paths.
     */
    @Http("PATCH /v1/vouchers/{code}")
    @Allow(MANAGE)
    @NoApproval
    @Refuses(THROTTLED)
    VoucherView changeVoucher(MerchantId merchant, String code, VoucherChange change) {
        return issuing.setDisabled(merchant, code, change.disabled());
    }
}
