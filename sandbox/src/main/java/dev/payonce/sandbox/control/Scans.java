package dev.payonce.sandbox.control;

import static java.util.Objects.requireNonNullElse;

import dev.payonce.sandbox.alipay.AlipayWallet;
import dev.payonce.sandbox.books.Books;
import dev.payonce.sandbox.books.Operation;
import dev.payonce.sandbox.books.Standing;
import dev.payonce.sandbox.books.Trade;
import dev.payonce.sandbox.network.Network;
import dev.payonce.sandbox.script.Behaviour;
import dev.payonce.sandbox.script.Cue;
import dev.payonce.sandbox.script.Fault;
import dev.payonce.sandbox.script.Payer;
import dev.payonce.sandbox.store.Json;
import dev.payonce.sandbox.wechat.WechatWallet;
import dev.payonce.sandbox.wire.Problem;
import dev.payonce.sandbox.wire.Reply;
import io.helidon.webserver.http.HttpRules;
import io.helidon.webserver.http.HttpService;
import io.helidon.webserver.http.ServerRequest;
import java.util.List;
import java.util.stream.Stream;

/** The payer pays an order that the merchant presented. */
public final class Scans implements HttpService {
    private static final List<Fault> CALLBACK_FAULTS = Stream.of(Fault.values())
            .filter(fault -> fault.canBefall(Operation.CALLBACK))
            .toList();

    private final Network network;
    private final WechatWallet wechat;
    private final AlipayWallet alipay;
    private final Inspection inspection;

    public Scans(Network network, WechatWallet wechat, AlipayWallet alipay, Inspection inspection) {
        this.network = network;
        this.wechat = wechat;
        this.alipay = alipay;
        this.inspection = inspection;
    }

    @Override
    public void routing(HttpRules rules) {
        rules.post("/sandbox/scans", Reply.answering(this::scan));
    }

    private Object scan(ServerRequest request) {
        var scan = Requests.read(request, Requests.Scan.class);
        var payer = new Payer(requireNonNullElse(scan.behaviour(), Behaviour.PAY), Requests.delay(scan.afterMs()));
        if (payer.behaviour().fault() != Fault.NONE || payer.behaviour() == Behaviour.PAYS_BEFORE_REVERSAL) {
            throw Problem.invalid("the behaviour " + Json.name(payer.behaviour()) + " is only for pay codes");
        }
        Cue callback = scan.callback() == null || scan.callback().equals("normal")
                ? Cue.NONE
                : Cue.of(Requests.oneOf("callback, if not normal,", scan.callback(), CALLBACK_FAULTS), scan.afterMs());
        boolean force = requireNonNullElse(scan.force(), false);
        Trade trade = order(scan, force);
        if (!network.pay(trade, payer, callback, force)) {
            Standing.State state = trade.standing().state();
            throw Problem.conflict("the order cannot be paid: it is " + (state.open() ? "expired" : Json.name(state)));
        }
        return inspection.describe(request, trade);
    }

    private Trade order(Requests.Scan scan, boolean force) {
        Books books = network.books();
        if (scan.payParams() != null) {
            return wechat.open(scan.payParams());
        } else if (scan.orderString() != null) {
            return alipay.open(scan.orderString());
        } else if (scan.number() != null) {
            return Requests.trade(books, scan.number(), scan.payee());
        } else if (scan.tradeNo() != null) {
            return books.byProviderNumber(scan.tradeNo())
                    .orElseThrow(() -> Problem.unknown("no order has this trade_no"));
        }
        String code = Requests.required(
                "one of qr_code, prepay_id, h5_url, trade_no, number, order_string and pay_params",
                scan.qrCode() != null ? scan.qrCode() : scan.prepayId() != null ? scan.prepayId() : scan.h5Url());
        Trade trade = books.byToken(code).orElseThrow(() -> Problem.unknown("no order was issued as " + code));
        if (!force && !code.contains(trade.standing().token())) {
            throw Problem.conflict("the order cannot be paid with this code: a newer one replaced it");
        }
        return trade;
    }
}
