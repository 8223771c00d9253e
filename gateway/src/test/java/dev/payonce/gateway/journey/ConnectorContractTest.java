package dev.payonce.gateway.journey;

import static dev.payonce.gateway.support.Shop.atOnce;
import static dev.payonce.gateway.support.Shop.eventually;
import static dev.payonce.gateway.support.Shop.payCode;
import static dev.payonce.gateway.support.Shop.scan;
import static org.assertj.core.api.Assertions.assertThat;

import dev.payonce.gateway.core.provider.Provider;
import dev.payonce.gateway.support.Audited;
import dev.payonce.gateway.support.EveryProvider;
import dev.payonce.gateway.support.Http;
import dev.payonce.gateway.support.Http.Answer;
import dev.payonce.gateway.support.Shop;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** Every connector, through every fault, on every call. The judge is the provider's own books. */
@Audited
@Execution(ExecutionMode.CONCURRENT)
class ConnectorContractTest {
    static final List<String> WIRE_FAULTS = List.of(
            "hang",
            "error",
            "half_answer",
            "junk",
            "bad_signature",
            "unsigned",
            "unknown_status",
            "wrong_amount",
            "drop",
            "throttled");

    private static final Map<String, String> ENDINGS = Map.ofEntries(
            Map.entry("pay", "paid"),
            Map.entry("coupon", "paid"),
            Map.entry("needs_pin", "paid"),
            Map.entry("slow", "paid"),
            Map.entry("charge_then_hang", "paid"),
            Map.entry("charge_then_error", "paid"),
            Map.entry("half_answer", "paid"),
            Map.entry("junk", "paid"),
            Map.entry("bad_signature", "paid"),
            Map.entry("unsigned", "paid"),
            Map.entry("unknown_status", "paid"),
            Map.entry("wrong_amount", "paid"),
            Map.entry("late_request", "paid"),
            Map.entry("decline", "failed"),
            Map.entry("risk_refused", "failed"),
            Map.entry("never_confirms", "failed"),
            Map.entry("lost_request", "failed"),
            Map.entry("pays_before_reversal", "failed"));

    @EveryProvider
    void eachBehaviourOfThePayerEndsAsTheBooksDo(Provider provider) {
        inParallel(provider, List.copyOf(ENDINGS.keySet()), (shop, behaviour) -> {
            String ending = ENDINGS.get(behaviour);
            shop.fault(provider, "callback", "lost", -1);

            Answer first = shop.pay("tea", "pay_code", payCode(provider, behaviour, "after_ms", 1300))
                    .expect(201);

            assertThat(first.get("status")).isIn("accepted", ending);
            shop.await("tea", ending);
            assertThat(shop.kept()).isEqualTo(ending.equals("paid") ? 1850 : 0);
            assertThat(shop.trades(provider))
                    .allMatch(trade -> trade.at("/calls/pay").asInt() <= 1);
            shop.awaitEvents("tea", "payment." + ending);
        });
    }

    @EveryProvider
    void aSpoiltQueryNeverFailsAPaidOrder(Provider provider) {
        List<String> faults = Stream.concat(WIRE_FAULTS.stream(), Stream.of("not_found", "auth_error"))
                .toList();
        inParallel(provider, faults, (shop, fault) -> {
            shop.fault(provider, "query", fault, 2);

            scan(shop.qr("tea", provider), "callback", "lost").expect(200);

            shop.await("tea", "paid");
        });
    }

    @EveryProvider
    void aSpoiltOrderIsOpenedAgain(Provider provider) {
        inParallel(
                provider, List.of("hang", "error", "half_answer", "junk", "bad_signature", "drop"), (shop, fault) -> {
                    shop.fault(provider, "order", fault, 1);
                    shop.pay("tea", "provider", provider.name()).expect(201);

                    eventually(() -> assertThat(shop.payment("tea"))
                            .matches(now -> now.get("qr_code") != null
                                    || !now.get("status").equals("accepted")));

                    // A provider that will not hand out a lost code again leaves an order that nobody can pay.
                    Answer payment = shop.payment("tea");
                    if (payment.get("qr_code") == null) {
                        assertThat(payment.get("status")).isEqualTo("failed");
                        assertThat(shop.kept()).isZero();
                    } else {
                        scan(payment).expect(200);
                        shop.await("tea", "paid");
                    }
                });
    }

    @EveryProvider
    void aSpoiltReversalStillReturnsTheMoney(Provider provider) {
        List<String> faults = Stream.concat(WIRE_FAULTS.stream(), Stream.of("refused", "auth_error"))
                .toList();
        inParallel(provider, faults, (shop, fault) -> {
            shop.fault(provider, "reverse", fault, 1);

            shop.pay("tea", "pay_code", payCode(provider, "pays_before_reversal"))
                    .expect(201);

            shop.await("tea", "failed");
            eventually(() -> assertThat(shop.kept()).isZero());
            shop.awaitEvents("tea", "payment.failed");
        });
    }

    @EveryProvider
    void aSpoiltCloseStillCloses(Provider provider) {
        inParallel(provider, WIRE_FAULTS, (shop, fault) -> {
            shop.qr("tea", provider);
            shop.fault(provider, "any", fault, 2);

            shop.api.post("/v1/payments/tea/close", "");

            shop.await("tea", "closed");
        });
    }

    @EveryProvider
    void aSpoiltRefundAndASpoiltRefundQueryPayOutOnce(Provider provider) {
        inParallel(provider, WIRE_FAULTS, (shop, fault) -> {
            shop.paid("tea", provider);
            shop.fault(provider, "callback", "lost", -1);
            shop.fault(provider, "refund", fault, 1);
            shop.fault(provider, "refund_query", fault, 1);

            shop.api
                    .post("/v1/refunds", Http.fields("refund_no", "r1", "order_no", "tea", "amount", 850))
                    .expect(201);

            assertThat(shop.api.get("/v1/refunds/r1?wait=40").get("status"))
                    .as(() -> shop.log("tea").text())
                    .isEqualTo("succeeded");
            assertThat(shop.kept()).isEqualTo(1000);
        });
    }

    /** The cases mostly wait, so they run together, each with a shop of its own. */
    static void inParallel(Provider provider, List<String> cases, BiConsumer<Shop, String> test) {
        List<String> failures = atOnce(cases.size(), i -> {
            try (var shop = new Shop(provider)) {
                test.accept(shop, cases.get(i));
                return "";
            } catch (AssertionError | RuntimeException e) {
                return cases.get(i) + ": " + e;
            }
        });
        assertThat(failures).filteredOn(failure -> !failure.isEmpty()).isEmpty();
    }
}
