package dev.payonce.sandbox.bills;

import static org.assertj.core.api.Assertions.assertThat;

import dev.payonce.sandbox.books.Account;
import dev.payonce.sandbox.books.Accounts;
import dev.payonce.sandbox.books.Books;
import dev.payonce.sandbox.books.Funds;
import dev.payonce.sandbox.books.Payouts;
import dev.payonce.sandbox.books.Provider;
import dev.payonce.sandbox.books.Reference;
import dev.payonce.sandbox.books.Refund;
import dev.payonce.sandbox.books.Terms;
import dev.payonce.sandbox.books.Trade;
import dev.payonce.sandbox.keys.Crypto;
import dev.payonce.sandbox.store.Store;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.LocalDate;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.LongRange;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DaysTest {
    private final Store store = new Store(null);
    private final AtomicReference<Instant> now = new AtomicReference<>(Instant.now());
    private final Books books = new Books(store, InstantSource.system());
    private final Days days = new Days(store, books, new Payouts(store, InstantSource.system()), now::get);

    DaysTest() throws IOException {}

    @ParameterizedTest
    @CsvSource({"WECHAT,24", "ALIPAY,24", "UNIONPAY,23"})
    void aDayClosesByItselfAtTheProvidersCut(Provider provider, int cutHour) throws IOException {
        Account account = account(provider);
        LocalDate date = provider.businessDate(
                Instant.ofEpochMilli(paid(account, 1850).standing().paidAtMs()));
        Instant cut = date.atStartOfDay(Provider.ZONE).plusHours(cutHour).toInstant();

        now.set(cut.minusMillis(1));
        assertThat(days.closed(account, date)).isEmpty();
        assertThat(days.closed(account, date.minusDays(1)).orElseThrow().rows()).isEmpty();

        now.set(cut);
        assertThat(days.closed(account, date).orElseThrow().rows()).hasSize(1);
        assertThat(days.end(account, List.of()))
                .extracting(Day::date, Day::openingFen, Day::rows)
                .containsExactly(date.plusDays(1), 1839L, List.of());
    }

    @Test
    void aRowHeldOverIsInTheNextDayThatPasses() throws IOException {
        Account account = account(Provider.ALIPAY);
        Trade trade = paid(account, 1850);
        now.set(Instant.ofEpochMilli(trade.standing().paidAtMs()));
        var held = new Plant(Plant.Kind.NEXT_DAY, trade.order().terms().number(), null);
        LocalDate date = days.end(account, List.of(held)).date();

        now.set(now.get().plus(Duration.ofDays(3)));

        assertThat(days.closed(account, date.plusDays(2)).orElseThrow().rows()).isEmpty();
        assertThat(days.closed(account, date.plusDays(1)).orElseThrow().rows()).hasSize(1);
    }

    @ParameterizedTest
    @CsvSource({"WECHAT,845,994", "ALIPAY,1839,0"})
    void onlyWechatPayBillsARefundInProgressAndReturnsItIfItFails(Provider provider, long firstFen, long secondFen)
            throws IOException {
        Account account = account(provider);
        Trade trade = paid(account, 1850);
        books.refund(trade, refund(1000), Refund.State.FAILED, 1);
        assertThat(days.end(account, List.of()).closingFen()).isEqualTo(firstFen);

        trade.conclude(trade.standing().refunds().getFirst());

        assertThat(days.end(account, List.of()).closingFen()).isEqualTo(firstFen + secondFen);
    }

    @Property(seed = "1839", tries = 200)
    void aRefundInPartsOverSeveralDaysReturnsTheWholeFeeAndNeverMore(
            @ForAll @Size(min = 1, max = 8) List<@LongRange(min = 1, max = 2000) Long> partsFen,
            @ForAll boolean dayByDay)
            throws IOException {
        Account account = account(Provider.ALIPAY);
        Trade trade = paid(account, partsFen.stream().mapToLong(Long::longValue).sum());
        for (long partFen : partsFen) {
            books.refund(trade, refund(partFen), Refund.State.SUCCEEDED, 0);
            if (dayByDay) {
                days.end(account, List.of());
            }
            assertThat(days.movements(account).stream()
                            .mapToLong(Movement::feeFen)
                            .sum())
                    .isNotNegative();
        }
        assertThat(days.end(account, List.of()).closingFen()).isZero();
    }

    private Account account(Provider provider) throws IOException {
        return new Accounts(store).enrol(provider, Crypto.nonce(16), Account.Mode.KEY);
    }

    private Trade paid(Account account, long amountFen) {
        var terms = new Terms(Terms.Kind.QR, Reference.of(Crypto.nonce(16)), amountFen, "tea", null, null, null);
        Trade trade = books.open(account, terms, Long.MAX_VALUE).trade();
        trade.charge(Funds.OWN, false);
        return trade;
    }

    private static Refund.Request refund(long amountFen) {
        return new Refund.Request(Reference.of(Crypto.nonce(16)), amountFen, null, null, false);
    }
}
