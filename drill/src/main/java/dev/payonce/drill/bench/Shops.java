package dev.payonce.drill.bench;

import dev.payonce.drill.rig.Connection;
import dev.payonce.drill.rig.Deployment.Demo;
import dev.payonce.drill.rig.Receiver;
import java.io.IOException;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import tools.jackson.databind.JsonNode;

/** The merchants that take payments: the demo's, and as many more as are asked for, set up through the API. */
final class Shops implements AutoCloseable {
    private static final int CLERKS = 4;

    private record Merchant(long id) {}

    private record Key(String key) {}

    private record Enrolment(URI url, Map<String, String> credentials) {}

    private final List<Shop> all = new CopyOnWriteArrayList<>();
    private final Demo demo;

    Shops(Demo demo) throws IOException {
        this.demo = demo;
        open(demo.apiKey());
    }

    /** The demo's merchant. */
    Shop first() {
        return all.getFirst();
    }

    /** Each has its own key, WeChat Pay account and channel, and an endpoint on a port of its own. */
    List<Shop> some(int count) throws IOException, InterruptedException {
        int known = all.size();
        if (count > known) {
            Together.each(
                    count - known,
                    CLERKS,
                    () -> new Connection(demo.url(), demo.adminKey()),
                    (admin, index) -> onboard(admin, "shop" + (known + index)));
        }
        return List.copyOf(all).subList(0, count);
    }

    private void onboard(Connection admin, String name) throws IOException {
        long id = enrol(admin, demo, name);
        open(admin.post("/v1/admin/keys", Map.of("key_no", name, "merchant", id), Key.class)
                .body()
                .key());
    }

    /** Makes a merchant with a WeChat Pay channel of the same name, and returns its id. */
    static long enrol(Connection admin, Demo demo, String name) throws IOException {
        long id = admin.post("/v1/admin/merchants", Map.of("name", name), Merchant.class)
                .body()
                .id();
        try (var sandbox = new Connection(demo.sandboxUrl(), null)) {
            Enrolment account = sandbox.put("/sandbox/accounts/wechat/" + name, "", Enrolment.class)
                    .body();
            admin.post(
                    "/v1/admin/merchants/" + id + "/channels",
                    Map.of(
                            "provider",
                            "wechat",
                            "name",
                            name,
                            "url",
                            account.url(),
                            "credentials",
                            account.credentials()),
                    JsonNode.class);
        }
        return id;
    }

    private void open(String key) throws IOException {
        var shop = new Shop(key, new Receiver());
        all.add(shop);
        shop.receiver.subscribe(demo.url(), key);
    }

    void awaitWebhooks() throws IOException, InterruptedException {
        for (Shop shop : all) {
            shop.awaitWebhooks();
        }
    }

    List<String> faults() throws IOException, InterruptedException {
        awaitWebhooks();
        return all.stream()
                .flatMap(shop -> shop.faults(shop.receiver.heard()).stream())
                .toList();
    }

    @Override
    public void close() {
        all.forEach(shop -> shop.receiver.close());
    }
}
