package dev.payonce.drill.bench;

import dev.payonce.drill.rig.Connection;
import dev.payonce.drill.rig.Connection.Answer;
import dev.payonce.drill.rig.Notice;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;
import tools.jackson.databind.JsonNode;

/** A transfer to a peer, waited for. The merchant is its own peer, so the one gateway does the work of both banks. */
record TransferringOut() implements Operation {
    private static final int ACCOUNTS = 1000;
    private static final int MOST_FEN = 5000;
    private static final long EXPOSURE_LIMIT_FEN = 1_000_000_000_000L;
    private static final Duration LINK_LIMIT = Duration.ofSeconds(10);

    private record Request(String transferNo, String fromAccount, String toPeer, String toAccount, long amount) {}

    private record Sent(String number, String status) {}

    private record Peer(String peerNo, String ourUrl, String ourPublicKey) {}

    @Override
    public Errand prepare(Bench bench, Duration length) throws IOException, InterruptedException {
        Shop shop = bench.shops.first();
        List<String> payers = bench.accounts.open(shop, "sender", ACCOUNTS);
        List<String> payees = bench.accounts.open(shop, "receiver", ACCOUNTS);
        linkToItself(bench);
        return till -> {
            long fen = 1 + ThreadLocalRandom.current().nextLong(MOST_FEN);
            String no = "transfer" + bench.journal.nextSerial();
            var request = new Request(no, Operation.anyOf(payers), "there", Operation.anyOf(payees), fen);
            Till.expect(201, till.send("/v1/transfers", request, Sent.class).status());
            Sent ended = till.send("/v1/transfers/" + no + "?wait=30", null, Sent.class)
                    .body();
            Till.expect("succeeded", ended.status());
            bench.accounts.credit(request.fromAccount(), -fen);
            bench.accounts.credit(request.toAccount(), fen);
            shop.owe(new Notice("transfer.succeeded", no, fen));
            shop.owe(new Notice("transfer.received", ended.number(), fen));
            return true;
        };
    }

    private static void linkToItself(Bench bench) throws IOException {
        try (Connection clerk = bench.connect()) {
            Peer there = add(clerk, "there");
            Peer back = add(clerk, "back");
            link(bench, clerk, there, back);
            link(bench, clerk, back, there);
        }
    }

    private static Peer add(Connection clerk, String peerNo) throws IOException {
        return clerk.post("/v1/peers", Map.of("peer_no", peerNo, "currency", "CNY"), Peer.class)
                .body();
    }

    private static void link(Bench bench, Connection clerk, Peer peer, Peer to) throws IOException {
        Map<String, Object> link = Map.of(
                "url",
                to.ourUrl(),
                "public_key",
                to.ourPublicKey(),
                "exposure_limit",
                EXPOSURE_LIMIT_FEN,
                "reason",
                "Benchmark");
        Answer<JsonNode> answer =
                clerk.exchange("PUT", "/v1/peers/" + peer.peerNo() + "/link", bench.demo.apiKey(), link, LINK_LIMIT);
        Till.expect(200, answer.status());
    }
}
