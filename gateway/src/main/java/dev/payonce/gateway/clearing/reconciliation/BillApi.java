package dev.payonce.gateway.clearing.reconciliation;

import static dev.payonce.gateway.core.api.Scope.READ;
import static dev.payonce.gateway.core.api.Scope.RECONCILE;
import static dev.payonce.gateway.infra.value.Refusal.Kind.CONFLICT;
import static dev.payonce.gateway.infra.value.Refusal.Kind.UNPROCESSABLE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.payonce.gateway.core.api.Allow;
import dev.payonce.gateway.core.api.Call;
import dev.payonce.gateway.core.api.Http;
import dev.payonce.gateway.core.api.NoApproval;
import dev.payonce.gateway.core.api.Paging;
import dev.payonce.gateway.core.api.Produces;
import dev.payonce.gateway.core.api.Query;
import dev.payonce.gateway.core.api.Refuses;
import dev.payonce.gateway.core.api.Tag;
import dev.payonce.gateway.core.api.Upload;
import dev.payonce.gateway.infra.file.Download;
import dev.payonce.gateway.infra.schema.DescribedAs;
import dev.payonce.gateway.infra.value.Created;
import dev.payonce.gateway.infra.value.MerchantId;
import dev.payonce.gateway.infra.value.Page;
import dev.payonce.gateway.infra.value.ProblemCode;
import dev.payonce.gateway.infra.value.Refusal;
import java.io.IOException;
import java.net.URLEncoder;
import java.time.LocalDate;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The providers' daily files, which are reconciled with the books. */
@Tag("Bills")
public record BillApi(Importer importer, BillTable bills, PeerBills peerBills) {
    private static final String ANY_FILE = "application/octet-stream";

    /**
     * What is known of an uploaded file.
     *
     * @param date The business day. Required if the file does not say, as WeChat Pay's never do.
     * @param account The account at the provider. Required if the file names none and the merchant has several there.
     * @param name The file's name, which is kept for its download.
     */
    @Query
    record About(
            @Nullable LocalDate date,
            @Nullable String account,
            @Nullable String name) implements Upload.Named {
        @Override
        public String fileName() {
            return requireNonNullElse(name, "bill");
        }
    }

    /**
     * Which bills are listed.
     *
     * @param date Only the bills of this business day.
     */
    @Query
    record Filter(@Nullable LocalDate date) {}

    /**
     * Which of a peer's statements is wanted.
     *
     * @param date The business day, which must be over.
     */
    record PeerStatementRequest(LocalDate date) {}

    /**
     * Reconcile a trade bill or fund statement, once. The body is the file, of at most 1 GiB, and it may be compressed.
     * The answer comes when it is booked. A file with the same rows as the day's bill is a repeat. A signature is over
     * the file's SHA-256 in hex, in place of the body. Refused with 403 if the merchant is or was collected, or shares the
     * account.
     */
    @Http("POST /v1/bills")
    @Allow(RECONCILE)
    @NoApproval
    @Refuses({CONFLICT, UNPROCESSABLE})
    Created<BillView> uploadBill(Call call, About about, Upload file) throws IOException {
        var incoming = new IncomingBill(
                call.merchant(), file.path(), about.fileName(), call.credential(), about.account(), about.date());
        return importer.takeFromMerchant(incoming).map(BillView::whole);
    }

    /** List reconciled bills, the latest imported first. */
    @Http("GET /v1/bills")
    @Allow({READ, RECONCILE})
    Page<BillView> listBills(MerchantId merchant, Filter filter, Paging paging) {
        Predicate<Bill> shared = bills.shared(merchant);
        return bills.list(merchant, filter.date(), paging.serialCursor(Long.MAX_VALUE), paging.limit())
                .map(bill -> BillView.of(bill, shared.test(bill)));
    }

    /** Read a bill's totals. */
    @Http("GET /v1/bills/{id}")
    @Allow({READ, RECONCILE})
    BillView getBill(MerchantId merchant, @DescribedAs(String.class) long id) {
        Bill bill = bills.get(merchant, id);
        return BillView.of(bill, bills.shared(merchant).test(bill));
    }

    /**
     * Download a bill as it came. Refused with 403 if another merchant shares the account.
     *
     * @param id The bill's id.
     */
    @Http("GET /v1/bills/{id}/file")
    @Allow({READ, RECONCILE})
    @Produces(ANY_FILE)
    Download downloadBill(MerchantId merchant, @DescribedAs(String.class) long id) throws IOException {
        Bill bill = bills.get(merchant, id);
        if (bills.shared(merchant).test(bill)) {
            throw ProblemCode.FORBIDDEN.refuse("This account is shared, so its file holds other merchants' trades.");
        }
        if (bill.fileName() == null) {
            throw Refusal.notFound("file for a day without trades");
        }
        String name =
                URLEncoder.encode(bill.fileName(), UTF_8).replace("+", "%20").replace("*", "%2A");
        return new Download(
                ANY_FILE, "attachment; filename*=UTF-8''" + name, bill.fileBytes(), bills.original(merchant, bill));
    }

    /**
     * Fetch a peer's statement of a day, and reconcile it. A day that is reconciled already is a repeat.
     *
     * @param peerNo Your own number for the peer.
     */
    @Http("POST /v1/peers/{peer_no}/statements")
    @Allow(RECONCILE)
    @NoApproval
    @Refuses({CONFLICT, UNPROCESSABLE})
    Created<BillView> reconcilePeerStatement(MerchantId merchant, String peerNo, PeerStatementRequest request) {
        return peerBills.take(merchant, peerNo, request.date()).map(BillView::whole);
    }
}
