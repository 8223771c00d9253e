package dev.payonce.drill.bench;

import dev.payonce.drill.rig.Order;
import dev.payonce.drill.rig.Provider;
import dev.payonce.drill.rig.Task;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.LongAdder;

/** Rows that fail the statement that meets them, in batches that every merchant shares. */
final class RowAbuses {
    private static final int RACERS = 64;

    static final List<Abuse> ALL = List.of(
            new Abuse("locked-row", RowAbuses::lockedRow),
            new Abuse("unreadable-row", RowAbuses::unreadableRow),
            new Abuse("voucher-races", RowAbuses::voucherRaces));

    private RowAbuses() {}

    /** Three callers repeat a refund of a payment whose row someone has locked, while its merchant goes on selling. */
    private static Task lockedRow(Abuser abuser) throws IOException, InterruptedException {
        Bench bench = abuser.bench;
        Shop shop = bench.shops.some(3).getLast();
        Order paid = sell(bench, shop);
        abuser.bystanders.add(new Abuser.Bystander("its own other payments", () -> sell(bench, shop)));
        var refund = Map.of("refund_no", "refund", "order_no", paid.orderNo(), "amount", 1);
        return () -> new Backdoor(bench.deployment)
                .whileLocked(
                        "SELECT FROM payment WHERE merchant_id = ANY (SELECT id FROM merchant) AND order_no = '%s' FOR UPDATE"
                                .formatted(paid.orderNo()),
                        abuser.flood(3, _ -> abuser.post("/v1/refunds", refund).by(shop.key)));
    }

    private static Order sell(Bench bench, Shop shop) throws IOException, InterruptedException {
        try (var till = new Till(bench.connect(), "locked", new LongAdder())) {
            return till.sell(bench.journal, shop, Provider.WECHAT);
        }
    }

    private static Task unreadableRow(Abuser abuser) throws IOException, InterruptedException {
        abuser.checkouts(1, Map.of());
        var sql = new Backdoor(abuser.bench.deployment);
        String update = "UPDATE payment SET due_currency = '%s' WHERE merchant_id = " + abuser.merchant;
        return () -> {
            sql.execute(update.formatted("none"));
            abuser.flood(1, _ -> abuser.get("/v1/payments/order-0")).run();
            sql.execute(update.formatted("CNY"));
        };
    }

    /** A crowd asks for each voucher's one use. */
    private static Task voucherRaces(Abuser abuser) throws IOException, InterruptedException {
        int vouchers = abuser.bench.sizes.of(2000);
        Together.each(
                vouchers,
                8,
                index -> abuser.make("/v1/vouchers", Map.of("code", "RACE" + index, "amount", 500, "currency", "CNY")));
        return abuser.flood(
                RACERS,
                serial -> abuser.post(
                        "/v1/redemptions",
                        Map.of("redemption_no", "r" + serial, "code", "RACE" + serial / RACERS % vouchers)));
    }
}
