package dev.payonce.gateway.core.degradation;

import static dev.payonce.gateway.support.Http.fields;
import static dev.payonce.gateway.support.TestProviders.WECHAT;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.payonce.gateway.core.api.Scope;
import dev.payonce.gateway.infra.value.Json;
import dev.payonce.gateway.operations.audit.Audit;
import dev.payonce.gateway.providers.channel.ChannelSpec;
import dev.payonce.gateway.support.Http;
import dev.payonce.gateway.support.Http.Answer;
import dev.payonce.gateway.support.Shop;
import dev.payonce.gateway.support.Stage;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** A node on a database of its own, whose level can be moved without disturbing other tests. */
final class Post implements AutoCloseable {
    final String jdbcUrl = Stage.newDatabase();
    final Stage.Node node = Stage.Node.start(jdbcUrl, Stage.LOOPBACK, _ -> _ -> {});
    final Http admin = new Http(
            node.url(),
            node.areas()
                    .core
                    .keys
                    .create(Shop.AUTHOR, null, "on call", Set.of(Scope.ADMIN), false)
                    .key());

    Answer put(String name, Object value) {
        return putAt("/v1/admin/switches/" + name, value);
    }

    Answer put(Shop shop, String name, Object value) {
        return putAt("/v1/admin/merchants/" + shop.id + "/switches/" + name, value);
    }

    private Answer putAt(String path, Object value) {
        return admin.send(
                "PUT",
                path,
                Json.write(fields("value", value, "reason", "Friday night")).getBytes(UTF_8));
    }

    void walkTo(int level) {
        for (int at = node.areas().core.degradation.admissionControl.level().number(); at != level; ) {
            at += Integer.signum(level - at);
            put("degradation", at).expect(200);
        }
    }

    void backToNormal() {
        put("queue_sends_per_second", 0).expect(200);
        walkTo(0);
    }

    /** A shop with the provider's own timeouts, so that its payments can wait in line for fifteen seconds. */
    Shop patientShop() {
        var shop = new Shop(node);
        shop.open(WECHAT, "key");
        ChannelSpec quick = shop.areas.providers.channels.of(shop.id).getFirst().spec();
        Map<String, String> tuning = Map.of("pay_codes_per_second", "0");
        shop.put(new ChannelSpec(quick.provider(), quick.name(), quick.url(), quick.credentials(), 1, true, tuning));
        return shop;
    }

    /** Goes to step 3, and puts this many of the shop's payments in a line that moves once a second. */
    List<Answer> jam(Shop shop, int payments) {
        walkTo(3);
        put("queue_sends_per_second", 1).expect(200);
        List<String> codes = Shop.atOnce(payments, _ -> Shop.payCode(WECHAT, "pay"));
        return Shop.atOnce(payments, i -> shop.pay("ahead-" + i, "pay_code", codes.get(i)));
    }

    @Override
    public void close() {
        try (node) {
            assertThat(new Audit(node.areas().infra.database).run())
                    .filteredOn(finding -> !finding.holds())
                    .isEmpty();
        }
    }
}
