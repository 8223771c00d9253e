package dev.payonce.gateway.acquiring.store;

import static dev.payonce.gateway.support.Http.fields;
import static dev.payonce.gateway.support.TestProviders.WECHAT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.payonce.gateway.support.Audited;
import dev.payonce.gateway.support.Http;
import dev.payonce.gateway.support.Http.Answer;
import dev.payonce.gateway.support.Shop;
import dev.payonce.gateway.support.Stage;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

@Audited
class StoreFeedTest {
    private final Shop shop = new Shop(WECHAT);

    @BeforeEach
    void openStores() {
        for (String store : List.of("north", "south")) {
            shop.api
                    .post("/v1/stores", fields("store_no", store, "name", store))
                    .expect(201);
        }
    }

    @AfterEach
    void close() {
        shop.close();
    }

    @Test
    void aFollowerOnAnotherNodeIsWokenByItsOwnStoresPaymentAlone() {
        String cursor = follow(shop.api, "").get("next");
        var waiting = CompletableFuture.supplyAsync(
                () -> follow(shop.at(Stage.SECOND), "?wait=40&after=" + cursor), Thread::startVirtualThread);
        shop.paid("elsewhere", WECHAT, "store", "south");
        shop.paid("nowhere", WECHAT);
        shop.qr("unpaid", WECHAT, "store", "north");
        assertThat(waiting).isNotDone();

        shop.paid("here", WECHAT, "store", "north");

        assertThat(orders(waiting.join())).containsExactly("here");
        assertThat(waiting.join().get("/data/0/status")).isEqualTo("paid");
    }

    @Test
    void paymentsThatRaceOnTwoNodesAreEachDeliveredAndTheFeedThenRests() {
        int count = 40;
        var following = CompletableFuture.supplyAsync(
                () -> {
                    var seen = new ArrayList<String>();
                    String cursor = "0";
                    while (seen.size() < count) {
                        Answer page = follow(shop.api, "?wait=40&after=" + cursor);
                        assertThat(orders(page)).isNotEmpty();
                        seen.addAll(orders(page));
                        cursor = page.get("next");
                    }
                    assertThat(orders(follow(shop.api, "?after=" + cursor))).isEmpty();
                    return seen;
                },
                Thread::startVirtualThread);

        List<String> paid = Shop.atOnce(
                count,
                i -> shop.at(i % 2 == 0 ? Stage.FIRST : Stage.SECOND)
                        .post(
                                "/v1/payments",
                                Shop.sale("race-" + i, "store", "north", "pay_code", Shop.payCode(WECHAT, "pay")))
                        .expect(201)
                        .get("order_no"));

        assertThat(following.join()).containsExactlyInAnyOrderElementsOf(paid);
        List<String> latest = following.join().subList(count - 10, count);
        assertThat(orders(follow(shop.api, "?wait=40"))).isEqualTo(latest);
        assertThat(orders(follow(shop.api, "?wait=40&after=999999")))
                .as("a cursor from before a restore")
                .isEqualTo(latest);
    }

    @Test
    void aPaymentThatIsFoundLateFollowsTheCursorAndARefundDoesNotRepeatIt() {
        shop.fault(WECHAT, "query", "not_found", -1);
        Shop.scan(shop.qr("early", WECHAT, "store", "north"), "callback", "lost")
                .expect(200);
        shop.paid("later", WECHAT, "store", "north");
        Answer first = follow(shop.api, "");
        assertThat(orders(first)).containsExactly("later");

        shop.clearFaults(WECHAT);
        Answer second = follow(shop.api, "?wait=40&after=" + first.get("next"));
        assertThat(orders(second)).containsExactly("early");

        shop.api
                .post("/v1/refunds", fields("refund_no", "r", "order_no", "early", "amount", 1))
                .expect(201);
        Answer third = follow(shop.api, "?after=" + second.get("next"));
        assertThat(orders(third)).isEmpty();
        assertThat(third.get("next")).isEqualTo(second.get("next"));
    }

    @Test
    void aCursorThatIsNoCursorIsRefused() {
        assertThat(shop.api.get("/v1/stores/north/paid?after=soon").expect(400).get("field"))
                .isEqualTo("after");
    }

    private static Answer follow(Http api, String query) {
        return api.get("/v1/stores/north/paid" + query).expect(200);
    }

    private static List<String> orders(Answer page) {
        return page.list("data").stream()
                .map(payment -> payment.required("order_no").asString())
                .toList();
    }
}
