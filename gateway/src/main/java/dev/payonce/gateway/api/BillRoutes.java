package dev.payonce.gateway.api;

import static dev.payonce.gateway.core.api.Scope.READ;
import static dev.payonce.gateway.core.api.Scope.RECONCILE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.payonce.gateway.clearing.reconciliation.Bill;
import dev.payonce.gateway.clearing.reconciliation.BillTable;
import dev.payonce.gateway.clearing.reconciliation.Importer;
import dev.payonce.gateway.clearing.reconciliation.IncomingBill;
import dev.payonce.gateway.infra.value.Json;
import dev.payonce.gateway.infra.value.Refusal;
import io.helidon.http.HeaderNames;
import io.helidon.webserver.http.HttpRouting;
import io.helidon.webserver.http.ServerResponse;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.net.URLEncoder;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Predicate;
import tools.jackson.databind.node.ObjectNode;

/** {@code /v1/bills}. */
public record BillRoutes(Importer importer, BillTable bills) {
    /** These are of the whole file, and so would tell of the other merchants on a shared account. */
    private static final List<String> TOTALS =
            List.of("file_bytes", "rows", "payments", "payments_total", "refunds", "refunds_total", "fees");

    public void register(HttpRouting.Builder routing, Guard guard) {
        routing.post("/v1/bills", guard.allowUpload(BillRoutes::fileName, this::upload, RECONCILE))
                .get("/v1/bills", guard.allow(this::list, READ, RECONCILE))
                .get("/v1/bills/{id}", guard.allow(this::get, READ, RECONCILE))
                .get("/v1/bills/{id}/file", guard.allow(this::download, READ, RECONCILE));
    }

    private static Query uploadQuery(Call call) {
        return call.query("name", "account", "date");
    }

    private static String fileName(Call call) {
        return requireNonNullElse(uploadQuery(call).text("name"), "bill");
    }

    private void upload(Call call, Path file) throws IOException {
        Query query = uploadQuery(call);
        var arrival = new IncomingBill(
                call.merchant(), file, fileName(call), call.credential(), query.text("account"), query.date("date"));
        call.answerCreate(importer.takeFromMerchant(arrival));
    }

    private void list(Call call) {
        Query query = call.query("date", "cursor", "limit");
        Predicate<Bill> shared = bills.shared(call.merchant());
        call.answer(bills.list(call.merchant(), query.date("date"), query.serialCursor(Long.MAX_VALUE), query.limit())
                .map(bill -> view(bill, shared)));
    }

    private void get(Call call) {
        call.answer(view(named(call), bills.shared(call.merchant())));
    }

    private static ObjectNode view(Bill bill, Predicate<Bill> shared) {
        ObjectNode view = Json.MAPPER.valueToTree(bill);
        if (shared.test(bill)) {
            TOTALS.forEach(view::putNull);
        }
        return view;
    }

    private Bill named(Call call) {
        call.query();
        return bills.get(call.merchant(), call.serial("id", "bill"));
    }

    private void download(Call call) {
        Bill bill = named(call);
        if (bills.shared(call.merchant()).test(bill)) {
            throw new Refusal(
                    Refusal.Kind.FORBIDDEN,
                    "forbidden",
                    "This account is shared, so its file holds other merchants' trades.");
        }
        if (bill.fileName() == null) {
            throw Refusal.notFound("file for a day without trades");
        }
        String name =
                URLEncoder.encode(bill.fileName(), UTF_8).replace("+", "%20").replace("*", "%2A");
        ServerResponse response = call.response()
                .header(HeaderNames.CONTENT_TYPE, "application/octet-stream")
                .header(HeaderNames.CONTENT_DISPOSITION, "attachment; filename*=UTF-8''" + name)
                .header(HeaderNames.CACHE_CONTROL, "no-store");
        response.contentLength(bill.fileBytes());
        try (InputStream file = bills.original(call.merchant(), bill);
                OutputStream out = response.outputStream()) {
            file.transferTo(out);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
