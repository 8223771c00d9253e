package dev.payonce.sandbox.control;

import dev.payonce.sandbox.books.Accounts;
import dev.payonce.sandbox.books.Operation;
import dev.payonce.sandbox.books.Payout;
import dev.payonce.sandbox.books.Provider;
import dev.payonce.sandbox.network.Transfers;
import dev.payonce.sandbox.store.Json;
import dev.payonce.sandbox.wire.Problem;
import dev.payonce.sandbox.wire.Reply;
import dev.payonce.sandbox.wire.Urls;
import io.helidon.webserver.http.HttpRules;
import io.helidon.webserver.http.HttpService;
import io.helidon.webserver.http.ServerRequest;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** Shows the payouts, and ends one on demand. */
public final class PayoutControl implements HttpService {
    private static final List<Payout.State> ENDS =
            List.of(Payout.State.SUCCEEDED, Payout.State.FAILED, Payout.State.BOUNCED);

    private final Accounts accounts;
    private final Transfers transfers;

    public PayoutControl(Accounts accounts, Transfers transfers) {
        this.accounts = accounts;
        this.transfers = transfers;
    }

    @Override
    public void routing(HttpRules rules) {
        rules.get("/sandbox/payouts", Reply.answering(this::list))
                .post("/sandbox/payout-ends", Reply.answering(this::end));
    }

    private Object list(ServerRequest request) {
        Map<String, String> filters = Urls.parameters(request);
        if (!Set.of("number", "payee").containsAll(filters.keySet())) {
            throw Problem.invalid("payouts are filtered only by number and payee");
        }
        ObjectNode page = Json.object();
        page.putArray("data")
                .addAll(matching(filters.get("number"), filters.get("payee")).stream()
                        .map(this::describe)
                        .toList());
        return page.putNull("next");
    }

    private Object end(ServerRequest request) {
        var wanted = Requests.read(request, Requests.PayoutEnd.class);
        Payout.State state = Requests.oneOf("state", Requests.required("state", wanted.state()), ENDS);
        String number = Requests.required("number", wanted.number());
        Payout payout = Requests.only(matching(number, wanted.payee()), "payout", number);
        if (state == Payout.State.BOUNCED && provider(payout) != Provider.ALIPAY) {
            throw Problem.conflict("payouts bounce only at Alipay");
        }
        return describe(transfers
                .steer(payout, Payout.Course.at(state))
                .orElseThrow(() -> Problem.conflict(
                        "a payout that is " + Json.name(payout.state()) + " cannot become " + Json.name(state))));
    }

    private List<Payout> matching(@Nullable String number, @Nullable String payee) {
        return transfers.payouts().all().stream()
                .filter(payout -> number == null || payout.number().equals(number))
                .filter(payout -> payee == null || payout.payee().equals(payee))
                .toList();
    }

    private ObjectNode describe(Payout payout) {
        ObjectNode node = Json.object()
                .put("provider", Json.name(provider(payout)))
                .put("payee", payout.payee())
                .put("number", payout.number())
                .put("provider_number", payout.providerNumber())
                .put("amount", payout.amountFen())
                .put("recipient", payout.request().recipient())
                .put("recipient_name", payout.request().recipientName())
                .put("state", Json.name(payout.state()))
                .put("paid", payout.paidAtMs() == 0 ? 0 : payout.amountFen())
                .put("returned", payout.state() == Payout.State.BOUNCED ? payout.amountFen() : 0);
        ObjectNode calls = node.putObject("calls");
        for (Operation operation :
                List.of(Operation.PAYOUT, Operation.PAYOUT_QUERY, Operation.PAYOUT_CANCEL, Operation.CALLBACK)) {
            calls.put(Json.name(operation), transfers.payouts().calls(payout, operation));
        }
        return node;
    }

    private Provider provider(Payout payout) {
        return Requests.account(accounts, payout.payee()).provider();
    }
}
