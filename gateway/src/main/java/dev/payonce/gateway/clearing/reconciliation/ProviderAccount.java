package dev.payonce.gateway.clearing.reconciliation;

import dev.payonce.gateway.core.provider.Provider;
import dev.payonce.gateway.infra.value.Beijing;
import dev.payonce.gateway.infra.value.MerchantId;
import dev.payonce.gateway.providers.channel.Channel;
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
                .minusHours(cutBeforeMidnightHours())
                .toInstant();
    }

    /** SQL for the business day of a time. */
    String dayOf(String time) {
        return "(%s AT TIME ZONE 'Asia/Shanghai' + interval '%d hours')::date"
                .formatted(time, cutBeforeMidnightHours());
    }

    private int cutBeforeMidnightHours() {
        return (int) provider.cutOffBeforeMidnight().toHours();
    }

    /** The statement, reading {@code :movements} as what this account's bills have rows for: its instructions, or {@code ofPeer}. */
    String withMovements(String sql, String ofPeer) {
        return sql.replace(":movements", provider.isPeerBank() ? ofPeer : "instruction");
    }

    /** The first letters of those movements' numbers. */
    List<String> series() {
        return provider.isPeerBank() ? List.of("I", "X") : List.of("P", "R");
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
