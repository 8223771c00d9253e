package dev.payonce.gateway.clearing.reconciliation;

import dev.payonce.gateway.core.instruction.InstructionKind;
import dev.payonce.gateway.core.provider.Provider;
import dev.payonce.gateway.infra.value.Beijing;
import dev.payonce.gateway.infra.value.MerchantId;
import dev.payonce.gateway.providers.channel.Channel;
import dev.payonce.gateway.providers.connector.OwnMovements;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.util.Currency;
import java.util.List;
import org.jdbi.v3.core.statement.SqlStatement;

/** A merchant's account at a provider. It has one bill a day, however many channels lead to it. */
record ProviderAccount(MerchantId merchant, Provider provider, String payee, Currency currency) {
    private static final LocalTime BILLS_READY = LocalTime.of(10, 0);

    /** A channel's account, whose name tells its currency. A peer's does not. */
    ProviderAccount(MerchantId merchant, Provider provider, String payee) {
        this(merchant, provider, payee, provider.currencyOf(payee));
    }

    static ProviderAccount of(MerchantId merchant, Channel channel) {
        return new ProviderAccount(
                merchant, channel.route().provider(), channel.route().payee());
    }

    /** The same account, in another's books. */
    ProviderAccount heldBy(MerchantId other) {
        return new ProviderAccount(other, provider, payee, currency);
    }

    /** The last business day whose bills every provider should have written by now. */
    static LocalDate lastBilledDay(Instant now) {
        return now.atZone(Beijing.ZONE)
                .toLocalDateTime()
                .minusSeconds(BILLS_READY.toSecondOfDay())
                .toLocalDate()
                .minusDays(1);
    }

    Instant endOf(LocalDate date) {
        return date.plusDays(1)
                .atStartOfDay(Beijing.ZONE)
                .minus(provider.cutOffBeforeMidnight())
                .toInstant();
    }

    /** SQL for the business day of a time. */
    String dayOf(String time) {
        return "(%s AT TIME ZONE 'Asia/Shanghai' + interval '%d minutes')::date"
                .formatted(time, provider.cutOffBeforeMidnight().toMinutes());
    }

    /** The table or view of the movements that this account's bills have rows for. */
    String movements() {
        return provider instanceof OwnMovements own ? own.movementsView() : "instruction";
    }

    /** The first letters of those movements' numbers, apart from returns. */
    List<String> series() {
        return provider instanceof OwnMovements own
                ? own.series()
                : List.of(InstructionKind.CHARGE.series(), InstructionKind.REFUND.series());
    }

    /** Binds {@code :merchant}, {@code :provider}, {@code :payee} and {@code :currency}. */
    <S extends SqlStatement<S>> S bind(S statement) {
        return statement
                .bind("merchant", merchant.value())
                .bind("provider", provider.name())
                .bind("payee", payee)
                .bind("currency", currency.getCurrencyCode());
    }

    @Override
    public String toString() {
        return provider.name() + " account " + payee;
    }
}
