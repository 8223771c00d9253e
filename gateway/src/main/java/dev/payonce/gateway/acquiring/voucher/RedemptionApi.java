package dev.payonce.gateway.acquiring.voucher;

import static dev.payonce.gateway.core.api.Scope.PAY;
import static dev.payonce.gateway.core.api.Scope.READ;
import static dev.payonce.gateway.infra.value.Refusal.Kind.CONFLICT;
import static dev.payonce.gateway.infra.value.Refusal.Kind.NOT_FOUND;
import static dev.payonce.gateway.infra.value.Refusal.Kind.THROTTLED;
import static dev.payonce.gateway.infra.value.Refusal.Kind.UNPROCESSABLE;

import dev.payonce.gateway.core.api.Allow;
import dev.payonce.gateway.core.api.Http;
import dev.payonce.gateway.core.api.Paging;
import dev.payonce.gateway.core.api.Query;
import dev.payonce.gateway.core.api.Refuses;
import dev.payonce.gateway.core.api.Tag;
import dev.payonce.gateway.infra.schema.BusinessNumber;
import dev.payonce.gateway.infra.value.Created;
import dev.payonce.gateway.infra.value.MerchantId;
import dev.payonce.gateway.infra.value.Page;
import dev.payonce.gateway.infra.value.Refusal;
import org.jspecify.annotations.Nullable;

/** Codes that take money off a price, issued one by one or by the batch, and their uses. */
@Tag("Vouchers")
record RedemptionApi(RedemptionTable table, Redeeming redeeming) {
    /**
     * A voucher to be checked.
     *
     * @param code The code that the payer presents. Case and spaces do not count.
     */
    record VoucherCheck(Code code) {}

    /**
     * A voucher to be used without a payment.
     *
     * @param redemptionNo Your own number for the redemption. It is the idempotency key, and never expires.
     * @param code The code of the voucher to use. Case and spaces do not count.
     */
    record RedemptionRequest(@BusinessNumber String redemptionNo, Code code) {}

    /**
     * Which redemptions are listed.
     *
     * @param voucherId Only the redemptions of this voucher.
     */
    @Query
    record Filter(@Nullable String voucherId) {}

    /** Ask what a voucher would take off, without using it. */
    @Http("POST /v1/voucher-checks")
    @Allow(PAY)
    @Refuses({NOT_FOUND, CONFLICT, UNPROCESSABLE, THROTTLED})
    Applied checkVoucher(MerchantId merchant, VoucherCheck check, Purchase purchase) {
        return redeeming.check(merchant, check.code(), purchase);
    }

    /** Redeem a voucher alone, once. */
    @Http("POST /v1/redemptions")
    @Allow(PAY)
    @Refuses({NOT_FOUND, CONFLICT, UNPROCESSABLE, THROTTLED})
    Created<Redemption> redeemVoucher(MerchantId merchant, RedemptionRequest request, Purchase purchase) {
        return redeeming.redeem(merchant, request.redemptionNo(), request.code(), purchase);
    }

    /** List redemptions, alone or in payments, newest first. */
    @Http("GET /v1/redemptions")
    @Allow(READ)
    Page<Redemption> listRedemptions(MerchantId merchant, Filter filter, Paging paging) {
        return table.list(merchant, filter.voucherId(), paging.serialCursor(Long.MAX_VALUE), paging.limit());
    }

    /**
     * Read a redemption.
     *
     * @param redemptionNo Your own number for the redemption.
     */
    @Http("GET /v1/redemptions/{redemption_no}")
    @Allow({PAY, READ})
    Redemption getRedemption(MerchantId merchant, String redemptionNo) {
        return table.find(merchant, redemptionNo)
                .orElseThrow(() -> Refusal.notFound("redemption with that redemption_no"));
    }
}
