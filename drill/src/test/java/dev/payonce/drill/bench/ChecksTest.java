package dev.payonce.drill.bench;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import dev.payonce.drill.rig.Notice;
import dev.payonce.drill.rig.Order;
import dev.payonce.drill.rig.Provider;
import dev.payonce.drill.rig.Receiver;
import dev.payonce.drill.rig.Receiver.Heard;
import dev.payonce.drill.rig.Refund;
import dev.payonce.drill.rig.Trade;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class ChecksTest {
    private static final Order TEA = new Order("tea", 1850, "CNY", "Milk tea", "130000000000000001", "till0");
    private static final Refund PART = new Refund("R-tea", "tea", 600, "Spilt");
    private static final Notice PAID = Notice.paid(TEA);
    private static final Notice REFUNDED = Notice.succeeded(PART);
    private static final Trade RIGHT = trade(TEA.payCode(), 1850, 600);

    private final Shop shop = new Shop("key", new Receiver());
    private final Journal journal = new Journal();

    @BeforeEach
    void sellAndRefund() {
        var sale = new Journal.Sale(shop, TEA);
        journal.paid(Provider.WECHAT, sale);
        journal.refunded(sale, PART);
    }

    @AfterEach
    void closeTheShop() {
        shop.receiver.close();
    }

    @Test
    void anAccountThatWasCreditedTwiceIsAFault() {
        assertThat(Accounts.faults(Map.of("hot", 700L), Map.of("hot", 700L))).isEmpty();
        assertThat(Accounts.faults(Map.of("hot", 700L), Map.of("hot", 1400L)))
                .containsExactly("account hot has 1400 fen, not 700");
    }

    @Test
    void degradationMustBeOnTheRecordStepByStep() throws IOException {
        var upAndDown = List.of(new Overload.Change(0, 1), new Overload.Change(1, 0));
        Overload.requireStepwise(upAndDown, 1);

        assertThatIOException().isThrownBy(() -> Overload.requireStepwise(upAndDown, 2));
        assertThatIOException().isThrownBy(() -> Overload.requireStepwise(upAndDown.subList(0, 1), 1));
        assertThatIOException()
                .isThrownBy(() ->
                        Overload.requireStepwise(List.of(new Overload.Change(0, 2), new Overload.Change(2, 0)), 2));
    }

    @Test
    void onlyAFigureAtFullSizeMeetsOrMissesItsTarget() {
        var full = new Sizes(1, Duration.ZERO, Duration.ZERO);
        Figure rate = Figure.of("rate", 649, "/s");

        assertThat(Report.Row.of("wechat", rate.atLeast(650), full).text())
                .containsSubsequence("649", ">= 650", "MISSED");
        assertThat(Report.Row.of("wechat", rate.atMost(649), full).met()).isTrue();
        assertThat(Report.Row.of("wechat", rate, full).met()).isNull();
        assertThat(Report.Row.of("wechat", rate.atMost(649), new Sizes(0.1, Duration.ZERO, Duration.ZERO))
                        .met())
                .isNull();
        assertThat(Report.Row.of(
                                "added",
                                new Times(LongStream.empty()).p99("none").atMost(15),
                                full)
                        .met())
                .isFalse();
    }

    @Test
    void aRightRunHasNoFault() {
        assertThat(webhookFaults(Map.of(PAID, 1, REFUNDED, 1))).isEmpty();
        assertThat(bookFaults(RIGHT)).isEmpty();
    }

    @Test
    void aMissingOrRepeatedWebhookIsAFault() {
        assertThat(webhookFaults(Map.of(PAID, 2)))
                .containsExactlyInAnyOrder(
                        "payment.paid of 1850 fen for tea came 2 times, not 1",
                        "refund.succeeded of 600 fen for tea came 0 times, not 1");
    }

    @Test
    void aWebhookThatIsNotOwedIsAFault() {
        assertThat(webhookFaults(Map.of(PAID, 1, REFUNDED, 1, new Notice("payment.failed", "tea", 1850), 1)))
                .containsExactly("payment.failed of 1850 fen for tea came 1 times, not 0");
    }

    @Test
    void anUnverifiedWebhookIsAFault() {
        assertThat(shop.faults(new Heard(Map.of(PAID, 1, REFUNDED, 1), 2)))
                .containsExactly("2 webhooks failed verification");
    }

    @Test
    void anOrderNeedsExactlyOneTrade() {
        assertThat(bookFaults()).containsExactly("tea has 0 trades at the provider");
        assertThat(bookFaults(RIGHT, RIGHT)).containsExactly("tea has 2 trades at the provider");
    }

    @Test
    void theProviderMustHaveMovedTheSameAmounts() {
        assertThat(bookFaults(trade(TEA.payCode(), 0, 0))).containsExactly("tea was charged 0 fen, not 1850");
        assertThat(bookFaults(trade(TEA.payCode(), 1850, 1200))).containsExactly("tea had 1200 fen returned, not 600");
    }

    @Test
    void aTradeThatNoTillAskedForIsAFault() {
        assertThat(bookFaults(RIGHT, trade("130000000000000002", 100, 0)))
                .containsExactly("the provider's trade T1 belongs to no order");
    }

    @Test
    void eachPayoutMustBeInTheProvidersBooksOnceAndWhole() {
        var right = new Journal.Payout("T7", 500);
        journal.paidOut(right);

        assertThat(journal.payoutFaults(List.of(right))).isEmpty();
        assertThat(journal.payoutFaults(List.of(right, right))).containsExactly("the provider has " + right + " too");
        assertThat(journal.payoutFaults(List.of(new Journal.Payout("T7", 0))))
                .contains("the provider lacks " + right)
                .hasSize(2);
    }

    private List<String> webhookFaults(Map<Notice, Integer> notices) {
        return shop.faults(new Heard(notices, 0));
    }

    private List<String> bookFaults(Trade... trades) {
        return journal.bookFaults(List.of(trades));
    }

    private static Trade trade(String payCode, long charged, long returned) {
        return new Trade("T1", payCode, null, charged, returned, 0);
    }
}
