package dev.payonce.drill.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.payonce.drill.bench.Abuser.Bystander;
import dev.payonce.drill.bench.Abuser.Request;
import dev.payonce.drill.rig.Json;
import dev.payonce.drill.rig.Order;
import dev.payonce.drill.rig.Task;
import java.io.IOException;
import java.net.URI;
import java.util.List;
import java.util.Map;
import tools.jackson.databind.JsonNode;

/** Cheap requests on many connections, each sent again as soon as it is answered. */
final class Floods {
    private static final int CALLERS = 600;

    static final List<Abuse> ALL = List.of(
            new Abuse("sign-ins", Floods::signIns),
            new Abuse("voucher-guesses", Floods::voucherGuesses),
            new Abuse("wallet-guesses", Floods::walletGuesses),
            new Abuse("store-code", Floods::storeCode),
            new Abuse("checkout", abuser -> {
                String page = URI.create(abuser.checkouts(1, Map.of())
                                .required("checkout_url")
                                .asString())
                        .getPath();
                return abuser.flood(CALLERS, _ -> page(page));
            }),
            new Abuse("assets", abuser -> abuser.flood(CALLERS, _ -> page("/docs/swagger-ui-bundle.js"))),
            new Abuse(
                    "callbacks",
                    abuser -> abuser.flood(CALLERS, _ -> Request.keyless("POST", "/callbacks/1/1", new byte[2000]))),
            new Abuse(
                    "made-up-keys",
                    abuser -> abuser.flood(
                            CALLERS, serial -> page("/v1/payments/tea").by("po_%010d_%032d".formatted(serial, 0)))),
            new Abuse("queries", abuser -> {
                abuser.checkouts(1, Map.of());
                return abuser.flood(5 * CALLERS, _ -> abuser.get("/v1/payments/order-0"));
            }),
            new Abuse("lists", abuser -> {
                abuser.checkouts(200, Map.of("note", "茶".repeat(4000)));
                return abuser.flood(CALLERS, _ -> abuser.get("/v1/payments?limit=200"));
            }),
            new Abuse(
                    "rule-changes",
                    abuser -> abuser.flood(
                            CALLERS,
                            serial -> abuser.post("/v1/stores", Map.of("store_no", "s" + serial, "name", "Store")))));

    private Floods() {}

    private static Request page(String path) {
        return Request.keyless("GET", path, Abuser.NO_BODY);
    }

    private static Task signIns(Abuser abuser) throws IOException, InterruptedException {
        Console known = Console.signIn(abuser.bench.demo);
        abuser.bystanders.add(new Bystander("a known browser", () -> known.enter(abuser.bench.demo)));
        return abuser.flood(
                CALLERS,
                serial -> Request.keyless(
                        "POST",
                        "/console/session",
                        Json.MAPPER.writeValueAsBytes(
                                Map.of("name", "nobody" + serial, "password", "not the password"))));
    }

    private static Task voucherGuesses(Abuser abuser) throws IOException {
        abuser.make("/v1/vouchers", Map.of("code", "SPRING", "amount", 500, "currency", "CNY"));
        abuser.bystanders.add(new Bystander(
                "an honest code",
                () -> abuser.make("/v1/voucher-checks", Map.of("code", "SPRING", "payer_ref", "honest"))));
        return abuser.flood(CALLERS, serial -> abuser.post("/v1/voucher-checks", Map.of("code", "GUESS" + serial)));
    }

    private static Task walletGuesses(Abuser abuser) throws IOException {
        abuser.make("/v1/accounts", Map.of("account_no", "card", "currency", "CNY"));
        abuser.make("/v1/top-ups", Map.of("top_up_no", "card", "account_no", "card", "amount", 100_000_000));
        abuser.bystanders.add(new Bystander("an honest code", () -> {
            String code = abuser.make("/v1/accounts/card/pay-codes", Map.of())
                    .required("pay_code")
                    .asString();
            Order order = Order.random(code, "honest", abuser.bench.journal.nextSerial());
            Till.expect(
                    "paid", abuser.make(Till.PAYMENTS, order).required("status").asString());
        }));
        return abuser.flood(
                CALLERS,
                serial -> abuser.post(Till.PAYMENTS, Order.random("88%028d".formatted(serial), "guesser", serial)));
    }

    /** Scans, forms and sales at one printed code, beside a payer at another merchant's. */
    private static Task storeCode(Abuser abuser) throws IOException {
        String code = printedCode(abuser);
        String form = abuser.send(page(code)).location();
        String elsewhere = printedCode(new Abuser(abuser.bench, "other-store"));
        abuser.bystanders.add(new Bystander(
                "another store's payer",
                () -> Till.expect(
                        200,
                        abuser.send(page(abuser.send(page(elsewhere)).location()))
                                .status())));
        List<Request> visit =
                List.of(page(code), page(form), Request.keyless("POST", form, "amount=18.50".getBytes(UTF_8)));
        return abuser.flood(CALLERS, serial -> visit.get((int) (serial % visit.size())));
    }

    private static String printedCode(Abuser merchant) throws IOException {
        JsonNode store = merchant.make("/v1/stores", Map.of("store_no", "store", "name", "Store"));
        return URI.create(store.required("code_url").asString()).getPath();
    }
}
