package dev.payonce.gateway.operations.console;

import static dev.payonce.gateway.support.Shop.eventually;
import static dev.payonce.gateway.support.TestProviders.ALIPAY;
import static dev.payonce.gateway.support.TestProviders.WECHAT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.payonce.gateway.core.api.Role;
import dev.payonce.gateway.support.Audited;
import dev.payonce.gateway.support.Http.Answer;
import dev.payonce.gateway.support.Person;
import dev.payonce.gateway.support.Shop;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

@Audited
class ConsoleCallsTest {
    @AutoClose
    private final Shop shop = new Shop(WECHAT, ALIPAY);

    @Test
    void aPaymentIsFoundByEachOfItsNumbersAndShowsItsEntries() {
        Answer paid = shop.paid("tea", WECHAT);
        shop.refund("back", "tea", 500).expect(201);
        Answer refund = shop.awaitRefund("back", "succeeded");

        for (String number : List.of("tea", paid.get("/attempts/0/number"), paid.get("/attempts/0/provider_ref"))) {
            assertThat(hits(shop.api.get("/v1/search?number=" + number))).containsExactly("payment tea");
        }
        for (String number : List.of("back", refund.get("number"))) {
            assertThat(hits(shop.api.get("/v1/search?number=" + number))).containsExactly("refund back");
        }
        assertThat(hits(shop.api.get("/v1/search?number=te%25"))).isEmpty();
        Answer everywhere =
                Person.at(shop, Role.OPERATOR).lookingAt(null).get("/v1/admin/search?number=" + refund.get("number"));
        assertThat(everywhere.get("/data/0/merchant")).isEqualTo(shop.id.toString());
        assertThat(shop.api.get("/v1/payments/tea/entries").list("data"))
                .map(line -> line.get("debit").asString().split(":", 2)[0] + " " + line.get("amount"))
                .containsExactlyInAnyOrder("provider 1850", "merchant 500", "refunds_reserved 500");
    }

    @Test
    void theTotalsCountEachOutcomeOnceBeforeAndAfterItIsSummed() {
        shop.paid("tea", WECHAT);
        shop.paid("cake", ALIPAY, "amount", 3000);
        shop.pay("declined", "pay_code", Shop.payCode(WECHAT, "decline")).expect(201);
        shop.await("declined", "failed");
        var expected =
                Map.of("payment.paid wechat", 1850L, "payment.paid alipay", 3000L, "payment.failed wechat", 1850L);
        assertThat(sums("hour")).isEqualTo(expected);

        Shop.atOnce(
                2,
                _ -> shop.areas.operations.totals.tally(shop.id, Instant.now().plusMillis(1)));
        assertThat(sums("hour")).isEqualTo(expected);

        shop.paid("more", WECHAT);
        assertThat(sums("day")).containsEntry("payment.paid wechat", 3700L).hasSize(3);
    }

    @Test
    void askingTheProviderAddsEvidenceAndChangesNothingThatIsFinal() {
        String attempt = shop.paid("tea", WECHAT).get("/attempts/0/number");
        int before = shop.evidence("tea").size();

        assertThat(shop.api.post("/v1/payments/tea/inquiries", "").expect(202).get("/asked/0"))
                .isEqualTo(attempt);

        eventually(() -> assertThat(shop.evidence("tea").stream().skip(before)).contains("query succeeded succeeded"));
        assertThat(shop.api.get("/v1/payments/tea/entries").list("data")).hasSize(1);
    }

    private Map<String, Long> sums(String grain) {
        return shop.api.get("/v1/totals").expect(200).list("sums").stream()
                .filter(sum -> sum.get("grain").asString().equals(grain))
                .collect(Collectors.toMap(
                        sum -> sum.get("type").asString() + " "
                                + sum.get("provider").asString(),
                        sum -> sum.get("amount").asLong(),
                        Long::sum));
    }

    private static List<String> hits(Answer answer) {
        return answer.expect(200).list("data").stream()
                .map(hit -> hit.get("kind").asString() + " " + hit.get("number").asString())
                .toList();
    }
}
