package dev.payonce.gateway.clearing.reconciliation;

import static dev.payonce.gateway.support.Http.fields;
import static dev.payonce.gateway.support.Shop.atOnce;
import static dev.payonce.gateway.support.Shop.eventually;
import static dev.payonce.gateway.support.TestProviders.UNIONPAY;
import static dev.payonce.gateway.support.TestProviders.WECHAT;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.payonce.gateway.core.provider.Provider;
import dev.payonce.gateway.operations.audit.Damage;
import dev.payonce.gateway.support.Audited;
import dev.payonce.gateway.support.Http;
import dev.payonce.gateway.support.Http.Answer;
import dev.payonce.gateway.support.OnCall;
import dev.payonce.gateway.support.Stage;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.List;
import java.util.Optional;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import tools.jackson.databind.JsonNode;

/** Each row of an account that three merchants share is shown and booked once. */
@Audited
@Execution(ExecutionMode.CONCURRENT)
class SharedAccountTest {
    private final Http admin = OnCall.adminAt(Stage.FIRST);

    @AutoClose
    private final Office first = new Office(UNIONPAY, WECHAT);

    @AutoClose
    private final Office second = sharing(Stage.SECOND);

    @AutoClose
    private final Office third = sharing(Stage.FIRST);

    private final List<Office> all = List.of(first, second, third);

    @Test
    void aChargebackGoesToItsPaymentsMerchantAlone() {
        String number = second.paid("sofa", UNIONPAY, "amount", 50_000);
        reconcileAtOnce(UNIONPAY, first.endDay(UNIONPAY));

        reconcileAtOnce(UNIONPAY, first.endDay(UNIONPAY, Office.plant("adjustment", number, "amount", -50_000)));

        assertThat(all).map(Office::queue).containsExactly(List.of(), List.of("open adjustment -50000"), List.of());
        assertThat(all).map(office -> office.balance("suspense")).containsExactly(0L, 50_000L, 0L);
        assertThat(second.disputed()).containsExactly("sofa");
        assertThat(operators(UNIONPAY)).isEmpty();
    }

    @Test
    void aChargebackWaitsWithTheOperatorUntilItsMerchantHasCaughtUp() {
        String number = second.paid("sofa", UNIONPAY, "amount", 50_000);
        LocalDate sold = first.endDay(UNIONPAY);
        LocalDate disputed = first.reconcileDay(UNIONPAY, Office.plant("adjustment", number, "amount", -50_000));
        assertThat(statuses(UNIONPAY)).containsExactly("open");

        reconcileAtOnce(UNIONPAY, sold);
        reconcileAtOnce(UNIONPAY, disputed);

        assertThat(all).map(Office::queue).containsExactly(List.of(), List.of("open adjustment -50000"), List.of());
        assertThat(statuses(UNIONPAY)).containsExactly("healed");
    }

    @Test
    void aRowThatIsNobodysIsTheOperatorsUntilItIsGivenToAMerchant() {
        first.paid("tea", WECHAT);
        LocalDate date = first.endDay(WECHAT, Office.plant("theirs_only", "SHOP-2-0001"));
        reconcileAtOnce(WECHAT, date);

        assertThat(all).map(Office::queue).allMatch(List::isEmpty);
        assertThat(all).map(office -> office.balance("provider_fees")).containsExactly(11L, 0L, 0L);
        assertThat(statuses(WECHAT)).containsExactly("open");
        String id = operators(WECHAT).getFirst().required("id").asString();
        first.api.get("/v1/discrepancies/" + id).expect(404);
        String subject =
                "bill/" + operators(WECHAT).getFirst().required("bill_id").asString();
        eventually(() -> assertThat(admin.all("/v1/admin/alerts?kind=bill_differs&merchant=0"))
                .anyMatch(alert -> alert.required("subject").asString().equals(subject)));

        assertThat(give(id, null).expect(400).get("field")).isEqualTo("merchant");
        assertThat(give(id, 999_999L).expect(409).get("code")).isEqualTo("no_bill");
        give(id, third.shop.id.value()).expect(201);
        give(id, third.shop.id.value()).expect(200);
        give(id, second.shop.id.value()).expect(409);

        assertThat(all).map(Office::queue).containsExactly(List.of(), List.of(), List.of("resolved theirs_only 994"));
        assertThat(third.balance("merchant")).isEqualTo(-994);
        assertThat(third.shop.api.get("/v1/reports/daily?date=" + date).get("/totals/0/corrections"))
                .isEqualTo("994");
        Damage.isFound(Stage.jdbcUrl(), "in one queue", "DELETE FROM resolution WHERE discrepancy_id = " + id);
    }

    @Test
    void aRefundThatWasMadeAtThePortalGoesToItsPaymentsMerchant(@TempDir Path folder) throws IOException {
        second.paid("tea", WECHAT);
        String number = second.refunded("r1", "tea", 1000);
        LocalDate date = first.endDay(WECHAT);
        byte[] fetched = new GZIPInputStream(new ByteArrayInputStream(first.download(WECHAT, date))).readAllBytes();
        Path file = Files.writeString(folder.resolve("bill"), new String(fetched, UTF_8).replace(number, "PORTAL-1"));

        for (Office office : all) {
            office.shop.areas.clearing.importer.take(
                    new IncomingBill(office.shop.id, file, "bill", "test", null, date), _ -> {});
        }

        assertThat(all).map(Office::queue).containsExactly(List.of(), List.of("open theirs_only -994"), List.of());
        assertThat(second.disputed()).containsExactly("tea");
        assertThat(operators(WECHAT)).isEmpty();
    }

    @Test
    void ofTheCopiesThatRelease010MadeOnlyOneIsBooked() {
        List<Long> copies = all.stream()
                .map(office -> office.shop.areas.infra.database.with(
                        handle -> handle.select("""
        INSERT INTO discrepancy (merchant_id, kind, provider, payee, row_kind, trace, their_amount, opened_at)
        VALUES (?, 'adjustment', 'unionpay', ?, 'adjustment', '000001', 50000, now()) RETURNING id""", office.shop.id.value(), first.shop.payee(UNIONPAY))
                                .mapTo(Long.class)
                                .one()))
                .toList();

        resolve(first, copies.get(0), Resolution.Outcome.TO_MERCHANT);
        assertThatThrownBy(() -> resolve(second, copies.get(1), Resolution.Outcome.WRITTEN_OFF))
                .hasMessageContaining("copy of a row");
        resolve(second, copies.get(1), Resolution.Outcome.OURS_STANDS);
    }

    private static void resolve(Office office, long id, Resolution.Outcome outcome) {
        office.shop.areas.clearing.discrepancies.resolve(
                office.shop.id, id, new Resolution(outcome, null, "Finance", "test", "Checked"));
    }

    private Answer give(String id, Long merchant) {
        return admin.post(
                "/v1/admin/discrepancies/" + id + "/resolution",
                fields(
                        "outcome",
                        "to_merchant",
                        "merchant",
                        merchant,
                        "resolved_by",
                        "Finance",
                        "reason",
                        "Its old till"));
    }

    private Office sharing(Stage.Node node) {
        var office = new Office(node);
        first.shop.areas.providers.channels.of(first.shop.id).forEach(channel -> office.shop.put(channel.spec()));
        return office;
    }

    private void reconcileAtOnce(Provider provider, LocalDate date) {
        assertThat(atOnce(
                        all.size(),
                        i -> all.get(i)
                                .shop
                                .areas
                                .clearing
                                .reconciliation
                                .fetchAndReconcile(
                                        new ProviderAccount(all.get(i).shop.id, provider, first.shop.payee(provider)),
                                        date,
                                        _ -> {})))
                .allMatch(Optional::isEmpty);
    }

    private List<JsonNode> operators(Provider provider) {
        return admin.all("/v1/admin/discrepancies?limit=50").stream()
                .filter(each -> each.required("account").asString().equals(first.shop.payee(provider)))
                .toList();
    }

    private List<String> statuses(Provider provider) {
        return operators(provider).stream()
                .map(each -> each.required("status").asString())
                .toList();
    }
}
