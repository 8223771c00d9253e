package dev.payonce.gateway.clearing.reconciliation;

import static dev.payonce.gateway.support.TestProviders.ALIPAY;
import static dev.payonce.gateway.support.TestProviders.WECHAT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.parallel.ExecutionMode.CONCURRENT;

import dev.payonce.gateway.core.alert.Alert;
import dev.payonce.gateway.core.provider.Provider;
import dev.payonce.gateway.infra.value.Beijing;
import dev.payonce.gateway.infra.value.MerchantId;
import dev.payonce.gateway.providers.channel.ChannelSpec;
import dev.payonce.gateway.support.Audited;
import dev.payonce.gateway.support.EveryProvider;
import dev.payonce.gateway.support.MovableStage;
import dev.payonce.gateway.support.Stage;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Audited
@Execution(CONCURRENT)
class FetchingTest {
    @EveryProvider
    void aDayWithoutTradesReconciles(Provider provider) {
        try (var office = new Office(provider)) {
            LocalDate date = office.reconcileDay(provider);

            assertThat(office.api.all("/v1/bills?limit=1&date=" + date))
                    .isNotEmpty()
                    .allMatch(bill -> bill.required("rows").asInt() == 0);
        }
    }

    @EveryProvider
    void aBillThatIsMissingOrDamagedLeavesTheDayOutstanding(Provider provider) {
        try (var office = new Office(provider)) {
            office.paid("tea", provider);
            LocalDate date = office.endDay(provider);
            for (String fault : List.of("no_bill", "not_ready", "bad_hash", "cut_short", "drop")) {
                office.shop.fault(provider, "bill", fault, -1);
                assertThat(office.fetch(provider, date)).as(fault).isPresent();
                office.shop.clearFaults(provider);
            }
            assertThat(office.api.get("/v1/bills").list("data")).isEmpty();

            assertThat(office.fetch(provider, date)).isEmpty();
            office.assertBooksAgree(provider);
        }
    }

    @Test
    void aDayWronglyTakenToBeEmptyIsAskedForAgainWithTheNext() {
        try (var office = new Office(ALIPAY)) {
            office.shop.fault(ALIPAY, "bill", "not_ready", -1);
            office.reconcileDay(ALIPAY, Office.plant("theirs_only", null));
            office.shop.clearFaults(ALIPAY);

            office.reconcileDay(ALIPAY);

            assertThat(office.queue()).containsExactly("open theirs_only 994");
        }
    }

    @Test
    void twoHostsOfOneAccountShareABillAndStandInForEachOther() {
        try (var office = new Office(WECHAT)) {
            office.paid("tea", WECHAT);
            ChannelSpec main = office.shop
                    .areas
                    .providers
                    .channels
                    .of(office.shop.id)
                    .getFirst()
                    .spec();
            office.shop.put(new ChannelSpec(WECHAT, "standby", main.url(), main.credentials(), 2, true, main.tuning()));
            office.shop.fault(WECHAT, "bill", "drop", 1);

            office.reconcileDay(WECHAT);

            assertThat(office.api.get("/v1/bills").list("data")).hasSize(2);
            office.assertBooksAgree(WECHAT);
        }
    }

    @Test
    void theScheduleCatchesUpOnMissedDaysAndRetriesAMissingBillUntilAPersonIsAlerted() {
        try (var stage = new MovableStage();
                var office = new Office(stage.first, WECHAT)) {
            office.shop.fault(WECHAT, "bill", "not_ready", -1);
            LocalDate first = Beijing.date(stage.now());

            stage.jump(Duration.ofDays(3));
            assertThat(office.shop.alerts()).isEmpty();
            IntStream.of(5, 10, 20, 40).forEach(minutes -> stage.jump(Duration.ofMinutes(minutes)));
            assertThat(office.shop.alerts()).hasSize(3).containsOnly(Alert.Kind.BILL_MISSING);

            office.shop.clearFaults(WECHAT);
            stage.advance(Duration.ofHours(2));
            assertThat(office.select("SELECT date FROM bill WHERE merchant_id = ? AND kind = 'funds'"))
                    .containsExactlyInAnyOrder(
                            first.toString(),
                            first.plusDays(1).toString(),
                            first.plusDays(2).toString());
            assertThat(office.shop.isCleared(Alert.Kind.BILL_MISSING)).isTrue();
        }
    }

    @ParameterizedTest
    @CsvSource({
        "2027-01-02T01:59:59Z, 2026-12-31",
        "2027-01-02T02:00:00Z, 2027-01-01",
        "2027-01-02T16:00:00Z, 2027-01-01"
    })
    void billsAreDueAtTenInBeijing(Instant now, LocalDate lastBilled) {
        assertThat(ProviderAccount.lastBilledDay(now)).isEqualTo(lastBilled);
    }

    @ParameterizedTest
    @CsvSource({
        "UNIONPAY, 14:59:59, 2027-01-02",
        "UNIONPAY, 15:00:00, 2027-01-03",
        "WECHAT, 15:59:59, 2027-01-02",
        "ALIPAY, 16:00:00, 2027-01-03"
    })
    void aBusinessDayEndsAtItsProvidersCut(Provider provider, String utc, String day) {
        String sql = "SELECT "
                + new ProviderAccount(new MerchantId(0), provider, "").dayOf("timestamptz '2027-01-02 " + utc + "Z'");
        String found = Stage.FIRST
                .areas()
                .infra
                .database
                .with(handle -> handle.select(sql).mapTo(String.class).one());
        assertThat(found).isEqualTo(day);
    }
}
