package dev.payonce.drill.bench;

import dev.payonce.drill.rig.Connection;
import dev.payonce.drill.rig.Order;
import dev.payonce.drill.rig.Provider;
import java.time.Duration;
import java.util.Map;

/** A WeChat Pay order whose code the till shows. The payer scans it at once, and the till waits for the callback's effect. */
record Presenting() implements Operation {
    private record Request(String orderNo, long amount, String currency, String subject, String provider) {}

    private record Shown(String qrCode) {}

    private record Scanned(long charged) {}

    @Override
    public Errand prepare(Bench bench, Duration length) {
        Shop shop = bench.shops.first();
        return till -> {
            Order sale = Order.random("", till.terminal, bench.journal.nextSerial());
            var request =
                    new Request(sale.orderNo(), sale.amount(), sale.currency(), sale.subject(), Provider.WECHAT.id());
            String code = till.send(Till.PAYMENTS, request, Shown.class).body().qrCode();
            try (var phone = new Connection(bench.demo.sandboxUrl(), null)) {
                Till.expect(
                        new Scanned(sale.amount()),
                        phone.post("/sandbox/scans", Map.of("qr_code", code), Scanned.class)
                                .body());
            }
            Till.expect(
                    Till.about(sale, 200, "paid"), till.send(Till.PAYMENTS + "/" + sale.orderNo() + "?wait=30", null));
            bench.journal.scanned(new Journal.Sale(
                    shop,
                    new Order(sale.orderNo(), sale.amount(), sale.currency(), sale.subject(), code, sale.terminal())));
            return true;
        };
    }
}
