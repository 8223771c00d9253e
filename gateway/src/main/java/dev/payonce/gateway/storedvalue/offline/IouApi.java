package dev.payonce.gateway.storedvalue.offline;

import static dev.payonce.gateway.core.api.Scope.PAY;
import static dev.payonce.gateway.core.api.Scope.READ;
import static dev.payonce.gateway.core.api.Scope.STORED_VALUE;
import static dev.payonce.gateway.infra.value.Refusal.Kind.CONFLICT;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.payonce.gateway.acquiring.payment.PaymentId;
import dev.payonce.gateway.core.api.Allow;
import dev.payonce.gateway.core.api.ApprovalBy;
import dev.payonce.gateway.core.api.ApprovalNeed;
import dev.payonce.gateway.core.api.Call;
import dev.payonce.gateway.core.api.Http;
import dev.payonce.gateway.core.api.Paging;
import dev.payonce.gateway.core.api.Query;
import dev.payonce.gateway.core.api.Refuses;
import dev.payonce.gateway.core.api.Responds;
import dev.payonce.gateway.core.api.Tag;
import dev.payonce.gateway.infra.schema.TextLine;
import dev.payonce.gateway.infra.value.Created;
import dev.payonce.gateway.infra.value.MerchantId;
import dev.payonce.gateway.infra.value.OrderNo;
import dev.payonce.gateway.infra.value.Page;
import dev.payonce.gateway.storedvalue.account.AccountId;
import dev.payonce.gateway.storedvalue.account.AccountTable;
import jakarta.validation.constraints.Size;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Sales that tills took with no network, and the debts that some of them leave. */
@Tag("IOUs")
public record IouApi(IouClearing clearing, IouTable ious, Debts debts, AccountTable accounts) {
    /**
     * The IOUs of one upload.
     *
     * @param ious The sales, earliest first.
     */
    record IouBatch(
            @Size(min = 1, max = IouClearing.MAX_BATCH, message = "must be a list of {min} to {max} objects")
            List<IouRequest> ious) {}

    /**
     * What came of one uploaded IOU.
     *
     * @param iou The IOU as it was decided.
     * @param replayed Whether an earlier upload had decided it.
     */
    record IouResult(@JsonUnwrapped Iou iou, boolean replayed) {}

    /**
     * What came of an upload.
     *
     * @param data One result for each IOU, in the same order.
     */
    record IouResults(List<IouResult> data) {}

    /**
     * Why a debt is given up.
     *
     * @param note The reason, which is kept with the debt.
     */
    record WriteOffRequest(@TextLine(500) String note) {}

    /**
     * Which IOUs are listed.
     *
     * @param status Only the IOUs with this status.
     * @param deviceNo Only the IOUs that this device signed.
     */
    @Query
    record IouFilter(Iou.@Nullable Status status, @Nullable String deviceNo) {}

    /**
     * Which debts are listed.
     *
     * @param status Only the debts with this status.
     * @param accountNo Only the debts of this account.
     */
    @Query
    record DebtFilter(
            Debt.@Nullable Status status, @Nullable String accountNo) {}

    /**
     * Upload the IOUs that a till took offline. Each IOU is decided once, under its `order_no`, and commits by itself.
     * After any failure, 503 included, send the batch again: some of it may have been cleared.
     */
    @Http("POST /v1/ious")
    @Allow(PAY)
    IouResults uploadIous(MerchantId merchant, IouBatch batch) {
        List<Iou.Upload> uploads = IntStream.range(0, batch.ious().size())
                .mapToObj(place -> batch.ious().get(place).upload(merchant, place))
                .toList();
        return new IouResults(clearing.clear(uploads).stream()
                .map(result -> new IouResult(result.resource(), result.replayed()))
                .toList());
    }

    /** List IOUs, the last uploaded first. */
    @Http("GET /v1/ious")
    @Allow(READ)
    Page<Iou> listIous(MerchantId merchant, IouFilter filter, Paging paging) {
        return ious.list(
                merchant, filter.status(), filter.deviceNo(), paging.serialCursor(Long.MAX_VALUE), paging.limit());
    }

    /** Read an IOU. */
    @Http("GET /v1/ious/{order_no}")
    @Allow({PAY, READ})
    Iou getIou(MerchantId merchant, String orderNo) {
        return ious.get(new PaymentId(merchant, new OrderNo(orderNo)));
    }

    /** List debts, newest first. */
    @Http("GET /v1/offline-debts")
    @Allow(READ)
    Page<Debt> listOfflineDebts(MerchantId merchant, DebtFilter filter, Paging paging) {
        return debts.table.list(
                merchant, filter.status(), filter.accountNo(), paging.serialCursor(Long.MAX_VALUE), paging.limit());
    }

    /** Read the debt that an IOU left. */
    @Http("GET /v1/offline-debts/{order_no}")
    @Allow({STORED_VALUE, READ})
    Debt getOfflineDebt(MerchantId merchant, String orderNo) {
        return debts.table.get(merchant, orderNo);
    }

    /** Give up what is left of a debt. */
    @Http("POST /v1/offline-debts/{order_no}/write-off")
    @Allow(STORED_VALUE)
    @ApprovalBy("writtenOff")
    @Refuses(CONFLICT)
    @Responds(200)
    Created<Debt> writeOffDebt(Call call, String orderNo, WriteOffRequest request) {
        return debts.writeOff(call.merchant(), orderNo, call.credential(), request.note());
    }

    ApprovalNeed writtenOff(MerchantId merchant, String orderNo) {
        Debt debt = debts.table.get(merchant, orderNo);
        return accounts.get(new AccountId(merchant, debt.accountNo()))
                .approvalFor(debt.left())
                .numbered(orderNo);
    }
}
