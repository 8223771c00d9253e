package dev.payonce.sandbox.control;

import dev.payonce.sandbox.books.Books;
import dev.payonce.sandbox.books.Refund;
import dev.payonce.sandbox.books.Standing;
import dev.payonce.sandbox.books.Trade;
import dev.payonce.sandbox.network.Callbacks;
import dev.payonce.sandbox.script.Fault;
import dev.payonce.sandbox.wire.Problem;
import dev.payonce.sandbox.wire.Reply;
import io.helidon.webserver.http.HttpRules;
import io.helidon.webserver.http.HttpService;
import io.helidon.webserver.http.ServerRequest;
import java.io.IOException;
import java.time.InstantSource;

/** Sends a callback on demand, true or not. The books do not change. */
public final class Prompts implements HttpService {
    private final Books books;
    private final Callbacks callbacks;
    private final InstantSource clock;

    public Prompts(Books books, Callbacks callbacks, InstantSource clock) {
        this.clock = clock;
        this.books = books;
        this.callbacks = callbacks;
    }

    @Override
    public void routing(HttpRules rules) {
        rules.post("/sandbox/callbacks", Reply.answering(this::send));
    }

    private Object send(ServerRequest request) {
        var wanted = Requests.read(request, Requests.Callback.class);
        Trade trade = Requests.trade(books, Requests.required("number", wanted.number()), wanted.payee());
        Standing standing = trade.standing();
        Refund refund = wanted.refundNumber() == null ? null : refund(standing, wanted.refundNumber());
        Requests.Claim claim = wanted.state();
        if (claim == Requests.Claim.PAID || claim == Requests.Claim.FAILED) {
            boolean paid = claim == Requests.Claim.PAID;
            if (refund == null) {
                standing = standing.claiming(paid ? Standing.State.PAID : Standing.State.DECLINED, clock.millis());
            } else {
                refund = refund.in(paid ? Refund.State.SUCCEEDED : Refund.State.FAILED);
            }
        }
        try {
            Fault fault = claim == Requests.Claim.UNKNOWN_STATUS ? Fault.UNKNOWN_STATUS : Fault.NONE;
            return callbacks.deliver(new Callbacks.News(trade, standing, refund), fault);
        } catch (IOException e) {
            throw Problem.conflict("the callback was not delivered: " + e.getMessage());
        }
    }

    private static Refund refund(Standing trade, String number) {
        return trade.refunds().stream()
                .filter(refund -> refund.number().equals(number))
                .findFirst()
                .orElseThrow(() -> Problem.unknown("the trade has no refund numbered " + number));
    }
}
