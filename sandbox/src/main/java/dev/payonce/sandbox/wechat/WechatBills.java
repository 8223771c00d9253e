package dev.payonce.sandbox.wechat;

import dev.payonce.sandbox.bills.Day;
import dev.payonce.sandbox.bills.Days;
import dev.payonce.sandbox.bills.Links;
import dev.payonce.sandbox.bills.Movement;
import dev.payonce.sandbox.bills.Printing;
import dev.payonce.sandbox.books.Account;
import dev.payonce.sandbox.keys.Crypto;
import dev.payonce.sandbox.script.Cue;
import dev.payonce.sandbox.script.Fault;
import dev.payonce.sandbox.store.Json;
import dev.payonce.sandbox.wire.Reply;
import dev.payonce.sandbox.wire.Urls;
import io.helidon.webserver.http.ServerRequest;
import java.time.Duration;
import java.time.InstantSource;
import java.time.LocalDate;
import java.util.List;
import java.util.function.Supplier;
import java.util.zip.GZIPOutputStream;
import tools.jackson.databind.node.ObjectNode;

/** WeChat Pay's bills: a call gives the file's hash and a link, and a signed GET of the link gives the file. */
final class WechatBills {
    static final String DOWNLOAD_PATH = "/v3/billdownload/file";

    private final Days days;
    private final Links links;

    WechatBills(Days days, InstantSource clock) {
        this.days = days;
        links = new Links(Duration.ofMinutes(5), clock);
    }

    ObjectNode tradeBill(WechatCall call, Cue cue) {
        var type = BillFiles.Type.valueOf(choice(call, "bill_type", "ALL", "SUCCESS", "REFUND"));
        Day day = day(call);
        List<Movement> rows = day.rows().stream().filter(type::holds).toList();
        if (rows.isEmpty()) {
            throw call.rejection(Fault.NO_BILL);
        }
        Account account = call.account();
        return offer(call, () -> BillFiles.trades(account, day.layout(), type, rows), cue.fault());
    }

    /** All money moves through the basic account. */
    ObjectNode fundFlow(WechatCall call, Cue cue) {
        String accountType = choice(call, "account_type", "BASIC", "OPERATION", "FEES");
        Day day = day(call);
        if (day.movements().isEmpty() || !accountType.equals("BASIC")) {
            throw call.rejection(Fault.NO_BILL);
        }
        return offer(call, () -> BillFiles.funds(day.postings()), cue.fault());
    }

    /** Unlike every other answer, the file is not signed. */
    Reply download(Account account, ServerRequest request) {
        Links.Link link = links.find(Urls.parameters(request).getOrDefault("token", ""))
                .filter(found -> found.payee().equals(account.payee()))
                .orElseThrow(() -> WechatError.INVALID_REQUEST.because("the token is unknown or has expired"));
        return Reply.file(link.file().get());
    }

    private Day day(WechatCall call) {
        LocalDate date = Printing.parseDate(Urls.parameters(call.request()).getOrDefault("bill_date", ""))
                .orElseThrow(() -> WechatError.PARAM_ERROR.because("bill_date must be yyyy-MM-dd"));
        return days.closed(call.account(), date).orElseThrow(() -> call.rejection(Fault.NOT_READY));
    }

    /** The hash is of the text before compression. */
    private ObjectNode offer(WechatCall call, Supplier<byte[]> file, Fault fault) {
        boolean gzip = !choice(call, "tar_type", "", "GZIP").isEmpty();
        String token = links.issue(call.account(), () -> {
            byte[] text = Printing.altered(file.get(), fault);
            return Printing.cut(gzip ? Printing.compressed(text, GZIPOutputStream::new) : text, fault);
        });
        return Json.object()
                .put("hash_type", "SHA1")
                .put("hash_value", Crypto.digest("SHA-1", file.get()))
                .put("download_url", Urls.root(call.request()) + DOWNLOAD_PATH + "?token=" + token);
    }

    private static String choice(WechatCall call, String parameter, String usual, String... others) {
        String given = Urls.parameters(call.request()).getOrDefault(parameter, usual);
        if (!given.equals(usual) && !List.of(others).contains(given)) {
            throw WechatError.PARAM_ERROR.because(parameter + " cannot be " + given);
        }
        return given;
    }
}
