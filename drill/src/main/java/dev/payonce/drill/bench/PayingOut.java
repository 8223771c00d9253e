package dev.payonce.drill.bench;

import dev.payonce.drill.rig.Connection;
import dev.payonce.drill.rig.Connection.Answer;
import dev.payonce.drill.rig.Notice;
import dev.payonce.drill.rig.Provider;
import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;

/** A payout to an Alipay account. Its end is left to the webhook. */
record PayingOut() implements Operation {
    private static final Map<String, String> RECIPIENT = Map.of("account", "2088123456789012");

    private record Request(
            String payoutNo,
            long amount,
            String currency,
            String provider,
            Map<String, String> recipient,
            String remark) {}

    private record Accepted(String number) {}

    private record Books(List<Journal.Payout> data) {}

    @Override
    public Errand prepare(Bench bench, Duration length) {
        Shop shop = bench.shops.first();
        return till -> {
            long fen = ThreadLocalRandom.current().nextLong(100, 50_000);
            var request = new Request(
                    "payout" + bench.journal.nextSerial(), fen, "CNY", Provider.ALIPAY.id(), RECIPIENT, "茶叶货款");
            Answer<Accepted> answer = till.send("/v1/payouts", request, Accepted.class);
            Till.expect(201, answer.status());
            bench.journal.paidOut(new Journal.Payout(answer.body().number(), fen));
            shop.owe(new Notice("payout.succeeded", request.payoutNo(), fen));
            return true;
        };
    }

    static List<Journal.Payout> booked(URI sandbox) throws IOException {
        try (var connection = new Connection(sandbox, null)) {
            return connection.get("/sandbox/payouts", Books.class).body().data();
        }
    }
}
