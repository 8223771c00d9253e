package dev.payonce.gateway.fuzz;

import dev.payonce.gateway.acquiring.compliance.OfacTarget;
import dev.payonce.gateway.acquiring.fx.EcbTarget;
import dev.payonce.gateway.acquiring.voucher.VoucherFileTarget;
import dev.payonce.gateway.providers.alipay.AlipayTarget;
import dev.payonce.gateway.providers.bill.BillTarget;
import dev.payonce.gateway.providers.unionpay.UnionPayTarget;
import dev.payonce.gateway.providers.wechat.WeChatTarget;
import dev.payonce.gateway.storedvalue.offline.SignedCodeTarget;
import dev.payonce.gateway.storedvalue.transfer.PeerAnswerTarget;
import dev.payonce.gateway.storedvalue.transfer.PeerRequestTarget;
import dev.payonce.gateway.storedvalue.wallet.PayCodeTarget;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Supplier;

/** What {@code ./payonce fuzz} hands to Jazzer. */
public final class Fuzzing {
    static final Map<String, Supplier<Target>> TARGETS = new TreeMap<>(Map.ofEntries(
            Map.entry("bill", BillTarget::new),
            Map.entry("wechat", WeChatTarget::new),
            Map.entry("alipay", AlipayTarget::new),
            Map.entry("unionpay", UnionPayTarget::new),
            Map.entry("pay-code", PayCodeTarget::new),
            Map.entry("peer-request", PeerRequestTarget::new),
            Map.entry("peer-answer", PeerAnswerTarget::new),
            Map.entry("voucher", VoucherFileTarget::new),
            Map.entry("ecb", EcbTarget::new),
            Map.entry("ofac", OfacTarget::new),
            Map.entry("offline-code", SignedCodeTarget::new)));

    private static Target target;

    private Fuzzing() {}

    /** Writes each target's seeds to a folder of its name, under the one given. */
    public static void main(String[] corpora) throws IOException {
        for (var named : TARGETS.entrySet()) {
            Path corpus = Files.createDirectories(Path.of(corpora[0], named.getKey()));
            List<byte[]> seeds = named.getValue().get().seeds();
            for (int i = 0; i < seeds.size(); i++) {
                Files.write(corpus.resolve("seed-" + i), seeds.get(i));
            }
        }
    }

    /** The seeds are run here, so that loading classes does not count against the fuzzer's time. */
    public static void fuzzerInitialize(String[] name) throws IOException {
        target = TARGETS.get(name[0]).get();
        for (byte[] seed : target.seeds()) {
            target.take(seed);
        }
    }

    public static void fuzzerTestOneInput(byte[] input) throws IOException {
        target.take(input);
    }
}
