package dev.payonce.sandbox.alipay;

import dev.payonce.sandbox.bills.Day;
import dev.payonce.sandbox.bills.Days;
import dev.payonce.sandbox.bills.Links;
import dev.payonce.sandbox.bills.Printing;
import dev.payonce.sandbox.script.Cue;
import dev.payonce.sandbox.script.Fault;
import dev.payonce.sandbox.wire.Problem;
import dev.payonce.sandbox.wire.Reply;
import dev.payonce.sandbox.wire.Urls;
import io.helidon.webserver.http.ServerRequest;
import io.helidon.webserver.http.ServerResponse;
import java.time.Duration;
import java.time.InstantSource;
import java.time.LocalDate;
import tools.jackson.databind.node.ObjectNode;

/** Alipay's bills: a call gives a link, which anyone may fetch for 30 seconds. */
final class AlipayBills {
    static final String DOWNLOAD_PATH = "/downloadBillFile.resource";

    private final Days days;
    private final Links links;

    AlipayBills(Days days, InstantSource clock) {
        this.days = days;
        links = new Links(Duration.ofSeconds(30), clock);
    }

    ObjectNode link(AlipayCall call, Cue cue) {
        AlipayRequest request = call.request();
        boolean trades = switch (request.optional("bill_type").orElse("")) {
            case "trade" -> true;
            case "signcustomer" -> false;
            default -> throw AlipayError.failed("INVAILID_ARGUMENTS", "bill_type must be trade or signcustomer");
        };
        LocalDate date = request.optional("bill_date")
                .flatMap(Printing::parseDate)
                .orElseThrow(() -> AlipayError.failed("INVAILID_ARGUMENTS", "bill_date must be yyyy-MM-dd"));
        Day day = days.closed(call.account(), date)
                .filter(closed -> !(trades ? closed.rows() : closed.movements()).isEmpty())
                .orElseThrow(() -> call.rejection(Fault.NO_BILL));
        Fault fault = cue.fault();
        String token = links.issue(
                call.account(),
                () -> Printing.cut(
                        Printing.zip(day, trades ? BillFiles.trades(day) : BillFiles.funds(day), fault), fault));
        return Trades.success().put("bill_download_url", Urls.root(call.http()) + DOWNLOAD_PATH + "?token=" + token);
    }

    void download(ServerRequest request, ServerResponse response) {
        Links.Link link = links.find(Urls.parameters(request).getOrDefault("token", ""))
                .orElseThrow(() -> Problem.unknown("the link is unknown or has expired"));
        Reply.file(link.file().get()).send(response);
    }
}
