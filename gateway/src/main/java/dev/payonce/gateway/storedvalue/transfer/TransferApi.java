package dev.payonce.gateway.storedvalue.transfer;

import static dev.payonce.gateway.core.api.Scope.READ;
import static dev.payonce.gateway.core.api.Scope.STORED_VALUE;
import static dev.payonce.gateway.infra.value.Refusal.Kind.CONFLICT;
import static dev.payonce.gateway.infra.value.Refusal.Kind.NOT_FOUND;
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
import dev.payonce.gateway.core.api.Wait;
import dev.payonce.gateway.core.instruction.EvidenceLog;
import dev.payonce.gateway.infra.value.Created;
import dev.payonce.gateway.infra.value.MerchantId;
import dev.payonce.gateway.infra.value.Page;
import dev.payonce.gateway.storedvalue.account.AccountId;
import dev.payonce.gateway.storedvalue.account.AccountTable;
import org.jspecify.annotations.Nullable;

/** Money that goes from one account to another, at this bank or at a peer. */
@Tag("Transfers")
record TransferApi(
        Transfers transfers, TransferTable table, IncomingTable incoming, AccountTable accounts, EvidenceLog evidence) {
    /**
     * Which transfers are listed.
     *
     * @param status Only the transfers with this status.
     * @param toPeer Only the transfers to this peer.
     */
    @Query
    record Filter(
            Transfer.@Nullable Status status, @Nullable String toPeer) {}

    /** Move money from an account to another, here or at a peer, once. Read the answer's status: it may still be `accepted`. */
    @Http("POST /v1/transfers")
    @Allow(STORED_VALUE)
    @ApprovalBy("sent")
    @Refuses({NOT_FOUND, CONFLICT, UNPROCESSABLE})
    Created<TransferView> createTransfer(MerchantId merchant, TransferRequest request) {
        return transfers.create(merchant, request).map(TransferView::of);
    }

    ApprovalNeed sent(MerchantId merchant, TransferRequest request) {
        request.requireTwoAccounts();
        return accounts.get(new AccountId(merchant, request.fromAccount()))
                .approvalFor(request.amount())
                .numbered(request.transferNo());
    }

    /** List transfers, newest first. */
    @Http("GET /v1/transfers")
    @Allow(READ)
    Page<TransferView> listTransfers(MerchantId merchant, Filter filter, Paging paging) {
        return table.list(
                        merchant, filter.status(), filter.toPeer(), paging.serialCursor(Long.MAX_VALUE), paging.limit())
                .map(TransferView::of);
    }

    /** Read a transfer, or wait for its outcome. */
    @Http("GET /v1/transfers/{transfer_no}")
    @Allow({STORED_VALUE, READ})
    TransferView getTransfer(MerchantId merchant, String transferNo, Wait wait) {
        return TransferView.of(transfers.get(new TransferId(merchant, transferNo), wait.duration()));
    }

    /** Read the messages about a transfer. */
    @Http("GET /v1/transfers/{transfer_no}/log")
    @Allow({STORED_VALUE, READ})
    TransferLog getTransferLog(MerchantId merchant, String transferNo) {
        return TransferLog.of(table.get(new TransferId(merchant, transferNo)).id(), evidence);
    }

    /** Cancel a transfer, unless its money gets there first. It stays `accepted` until the peer has answered. */
    @Http("POST /v1/transfers/{transfer_no}/cancel")
    @Allow(STORED_VALUE)
    @NoApproval
    @Refuses(CONFLICT)
    TransferView cancelTransfer(MerchantId merchant, String transferNo) {
        return TransferView.of(transfers.cancel(new TransferId(merchant, transferNo)));
    }

    /** List what peers have sent, newest first. */
    @Http("GET /v1/incoming-transfers")
    @Allow(READ)
    Page<Incoming.View> listIncomingTransfers(MerchantId merchant, Paging paging) {
        return incoming.list(merchant, paging.cursor("I"), paging.limit()).map(Incoming::view);
    }

    /** Read an incoming transfer. */
    @Http("GET /v1/incoming-transfers/{id}")
    @Allow(READ)
    Incoming.View getIncomingTransfer(MerchantId merchant, String id) {
        return incoming.get(merchant, id).view();
    }
}
