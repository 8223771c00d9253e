package dev.payonce.drill.bench;

import dev.payonce.drill.rig.Connection.Answer;
import dev.payonce.drill.rig.Notice;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;

/** Cash put on any of a thousand stored-value accounts. */
record ToppingUp() implements Operation {
    private static final int CARDS = 1000;

    private record TopUp(String topUpNo, String accountNo, long amount) {}

    @Override
    public Errand prepare(Bench bench, Duration length) throws IOException, InterruptedException {
        Shop shop = bench.shops.first();
        List<String> cards = bench.accounts.open(shop, "card", bench.sizes.of(CARDS));
        return till -> {
            long fen = ThreadLocalRandom.current().nextLong(100, 50_000);
            var topUp = new TopUp("cash" + bench.journal.nextSerial(), Operation.anyOf(cards), fen);
            Till.expect(new Answer<>(201, topUp), till.send("/v1/top-ups", topUp, TopUp.class));
            bench.accounts.credit(topUp.accountNo(), fen);
            shop.owe(new Notice("top_up.succeeded", topUp.topUpNo(), fen));
            return true;
        };
    }
}
