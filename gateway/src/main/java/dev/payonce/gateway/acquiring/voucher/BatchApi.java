package dev.payonce.gateway.acquiring.voucher;

import static dev.payonce.gateway.core.api.Scope.MANAGE;
import static dev.payonce.gateway.core.api.Scope.READ;
import static dev.payonce.gateway.infra.value.Refusal.Kind.CONFLICT;
import static dev.payonce.gateway.infra.value.Refusal.Kind.UNPROCESSABLE;

import dev.payonce.gateway.core.api.Allow;
import dev.payonce.gateway.core.api.ApprovalBy;
import dev.payonce.gateway.core.api.ApprovalNeed;
import dev.payonce.gateway.core.api.FileForm;
import dev.payonce.gateway.core.api.Http;
import dev.payonce.gateway.core.api.NoApproval;
import dev.payonce.gateway.core.api.Paging;
import dev.payonce.gateway.core.api.Produces;
import dev.payonce.gateway.core.api.Query;
import dev.payonce.gateway.core.api.Refuses;
import dev.payonce.gateway.core.api.Tag;
import dev.payonce.gateway.core.api.Upload;
import dev.payonce.gateway.infra.file.Download;
import dev.payonce.gateway.infra.schema.BusinessNumber;
import dev.payonce.gateway.infra.value.Created;
import dev.payonce.gateway.infra.value.MerchantId;
import dev.payonce.gateway.infra.value.Page;
import java.io.IOException;
import org.hibernate.validator.constraints.Range;

/** Codes that take money off a price, issued one by one or by the batch, and their uses. */
@Tag("Vouchers")
record BatchApi(BatchTable table, Batches batches, VoucherCodes codes) {
    /**
     * A batch of vouchers with random codes, all on the same terms.
     *
     * @param batchNo Your own number for the batch. It is the idempotency key.
     * @param count How many vouchers to issue.
     */
    record VoucherBatchRequest(
            @BusinessNumber String batchNo,
            @Range(min = 1, max = Batch.MAX_VOUCHERS) int count) {}

    /**
     * The batch that a file becomes.
     *
     * @param batchNo Your own number for the file's batch. It is the idempotency key.
     */
    @Query
    record FileBatch(@BusinessNumber String batchNo) implements Upload.Named {
        @Override
        public String fileName() {
            return batchNo;
        }
    }

    /** Issue a batch of random codes, once. */
    @Http("POST /v1/voucher-batches")
    @Allow(MANAGE)
    @ApprovalBy("generated")
    @Refuses({CONFLICT, UNPROCESSABLE})
    Created<Batch> generateVouchers(MerchantId merchant, VoucherBatchRequest request, Offer offer) {
        return batches.generate(merchant, request.batchNo(), request.count(), offer);
    }

    ApprovalNeed generated(MerchantId merchant, VoucherBatchRequest request, Offer offer) {
        return ApprovalNeed.forAmount(merchant, offer.worth(request.count())).numbered(request.batchNo());
    }

    /**
     * Issue a batch from a CSV or xlsx file, once. The body is the file. All of it is issued, or none. A signature is over
     * the file's SHA-256 in hex, in place of the body.
     */
    @Http("POST /v1/voucher-files")
    @Allow(MANAGE)
    @ApprovalBy("imported")
    @Refuses({CONFLICT, UNPROCESSABLE})
    Created<Batch> importVouchers(MerchantId merchant, FileBatch batch, VoucherFile.Shared shared, Upload file)
            throws IOException {
        return batches.read(merchant, batch.batchNo(), file.path(), shared);
    }

    ApprovalNeed imported(MerchantId merchant, FileBatch batch, VoucherFile.Shared shared, Upload file)
            throws IOException {
        return ApprovalNeed.forAmount(merchant, VoucherFile.worth(file.path(), shared))
                .numbered(batch.batchNo());
    }

    /** List batches, newest first. */
    @Http("GET /v1/voucher-batches")
    @Allow(READ)
    Page<Batch> listVoucherBatches(MerchantId merchant, Paging paging) {
        return table.list(merchant, paging.serialCursor(Long.MAX_VALUE), paging.limit());
    }

    /** Read a batch. */
    @Http("GET /v1/voucher-batches/{batch_no}")
    @Allow({READ, MANAGE})
    Batch getVoucherBatch(MerchantId merchant, String batchNo) {
        return table.get(merchant, batchNo);
    }

    /** Disable or enable a whole batch. */
    @Http("PATCH /v1/voucher-batches/{batch_no}")
    @Allow(MANAGE)
    @NoApproval
    Batch changeVoucherBatch(MerchantId merchant, String batchNo, VoucherApi.VoucherChange change) {
        return table.setDisabled(merchant, batchNo, change.disabled());
    }

    /**
     * Download a batch's codes, by default as CSV.
     *
     * @param batchNo The batch whose codes are wanted.
     */
    @Http("GET /v1/voucher-batches/{batch_no}/codes")
    @Allow(MANAGE)
    @Produces({Download.CSV_TYPE, Download.XLSX_TYPE})
    Download downloadVouchers(MerchantId merchant, String batchNo, FileForm form) {
        return codes.file(merchant, batchNo, form.orCsv());
    }
}
