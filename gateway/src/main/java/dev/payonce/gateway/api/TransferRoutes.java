package dev.payonce.gateway.api;

import static dev.payonce.gateway.api.ApprovalRule.NO_APPROVAL;
import static dev.payonce.gateway.core.api.Scope.READ;
import static dev.payonce.gateway.core.api.Scope.STORED_VALUE;

import dev.payonce.gateway.core.api.ApprovalNeed;
import dev.payonce.gateway.core.instruction.EvidenceLog;
import dev.payonce.gateway.storedvalue.account.AccountId;
import dev.payonce.gateway.storedvalue.account.AccountTable;
import dev.payonce.gateway.storedvalue.transfer.Bank;
import dev.payonce.gateway.storedvalue.transfer.Incoming;
import dev.payonce.gateway.storedvalue.transfer.Timeline;
import dev.payonce.gateway.storedvalue.transfer.Transfer;
import dev.payonce.gateway.storedvalue.transfer.TransferId;
import dev.payonce.gateway.storedvalue.transfer.TransferRequest;
import dev.payonce.gateway.storedvalue.transfer.TransferTerms;
import dev.payonce.gateway.storedvalue.transfer.TransferView;
import io.helidon.webserver.http.HttpRouting;
import java.time.Duration;
import java.util.Set;

/** {@code /v1/transfers} and {@code /v1/incoming-transfers}. */
public record TransferRoutes(Bank bank, AccountTable accounts, EvidenceLog evidence) {
    private static final Set<String> FIELDS =
            Set.of("transfer_no", "from_account", "to_account", "to_peer", "amount", "currency", "remark");

    public void register(HttpRouting.Builder routing, Guard guard) {
        routing.post("/v1/transfers", guard.allow(this::create, this::sent, STORED_VALUE))
                .get("/v1/transfers", guard.allow(this::list, READ))
                .get("/v1/transfers/{transfer_no}", guard.allow(this::get, STORED_VALUE, READ))
                .get("/v1/transfers/{transfer_no}/log", guard.allow(this::log, STORED_VALUE, READ))
                .post("/v1/transfers/{transfer_no}/cancel", guard.allow(this::cancel, NO_APPROVAL, STORED_VALUE))
                .get("/v1/incoming-transfers", guard.allow(this::listIncoming, READ))
                .get("/v1/incoming-transfers/{id}", guard.allow(this::getIncoming, READ));
    }

    private void create(Call call) {
        call.answerCreate(bank.transfers.create(request(call)).map(TransferView::of));
    }

    private ApprovalNeed sent(Call call) {
        TransferRequest request = request(call);
        return AccountRoutes.need(accounts.get(new AccountId(call.merchant(), request.fromAccount())), request.amount())
                .numbered(request.id().transferNo());
    }

    private static TransferRequest request(Call call) {
        Body body = call.body(FIELDS);
        return new TransferRequest(
                new TransferId(call.merchant(), body.number("transfer_no")),
                body.number("from_account"),
                body.number("to_account"),
                body.has("to_peer") ? body.number("to_peer") : null,
                body.amount("amount"),
                body.has("currency") ? body.currency("currency") : null,
                body.textOrNull("remark", TransferTerms.MAX_REMARK_CHARS));
    }

    private void get(Call call) {
        Duration wait = call.query("wait").waitFor();
        call.answer(TransferView.of(bank.transfers.get(id(call), wait)));
    }

    private void log(Call call) {
        call.query();
        call.answer(Timeline.of(bank.transfers.get(id(call), Duration.ZERO).id(), evidence));
    }

    private void cancel(Call call) {
        call.body(Set.of());
        call.answer(TransferView.of(bank.transfers.cancel(id(call))));
    }

    private void list(Call call) {
        Query query = call.query("status", "to_peer", "cursor", "limit");
        call.answer(bank.table
                .list(
                        call.merchant(),
                        query.choice("status", Transfer.Status.class),
                        query.text("to_peer"),
                        query.serialCursor(Long.MAX_VALUE),
                        query.limit())
                .map(TransferView::of));
    }

    private void getIncoming(Call call) {
        call.query();
        call.answer(bank.incoming.get(call.merchant(), call.path("id")).view());
    }

    private void listIncoming(Call call) {
        Query query = call.query("cursor", "limit");
        call.answer(bank.incoming
                .list(call.merchant(), query.cursor("I"), query.limit())
                .map(Incoming::view));
    }

    private static TransferId id(Call call) {
        return new TransferId(call.merchant(), call.path("transfer_no"));
    }
}
