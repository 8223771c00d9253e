package dev.payonce.drill.bench;

import dev.payonce.drill.rig.Connection.Answer;
import dev.payonce.drill.rig.Notice;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;

/** A voucher's whole life: it is issued by one call, and redeemed by another. */
record Redeeming() implements Operation {
    private record Voucher(String code, long amount, String currency) {}

    private record Redemption(String redemptionNo, String status, long amount) {}

    @Override
    public Errand prepare(Bench bench, Duration length) {
        Shop shop = bench.shops.first();
        return till -> {
            String code = "GIFT" + bench.journal.nextSerial();
            long fen = ThreadLocalRandom.current().nextLong(100, 5000);
            var voucher = new Voucher(code, fen, "CNY");
            Till.expect(new Answer<>(201, voucher), till.send("/v1/vouchers", voucher, Voucher.class));
            Till.expect(
                    new Answer<>(201, new Redemption(code, "redeemed", fen)),
                    till.send("/v1/redemptions", Map.of("redemption_no", code, "code", code), Redemption.class));
            shop.owe(new Notice("redemption.redeemed", code, fen));
            return true;
        };
    }
}
