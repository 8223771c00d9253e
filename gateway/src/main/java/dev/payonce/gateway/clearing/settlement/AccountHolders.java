package dev.payonce.gateway.clearing.settlement;

import static java.util.Objects.requireNonNull;

import dev.payonce.gateway.core.api.Author;
import dev.payonce.gateway.core.change.Changes;
import dev.payonce.gateway.core.change.Rule;
import dev.payonce.gateway.core.instruction.InstructionKind;
import dev.payonce.gateway.core.instruction.InstructionNo;
import dev.payonce.gateway.core.instruction.Route;
import dev.payonce.gateway.core.provider.Provider;
import dev.payonce.gateway.infra.database.Database;
import dev.payonce.gateway.infra.database.Row;
import dev.payonce.gateway.infra.schema.SchemaName;
import dev.payonce.gateway.infra.value.MerchantId;
import dev.payonce.gateway.infra.value.Refusal;
import dev.payonce.gateway.providers.channel.Channel;
import dev.payonce.gateway.providers.channel.Channels;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jdbi.v3.core.Handle;

/**
 * Whose each provider account behind a merchant's channels is. While the merchant is collected, all are the operator's.
 * They stay so under any later terms, until the operator says otherwise.
 */
public record AccountHolders(Database database, Channels channels, Changes changes, InstantSource clock) {

    public static final String RULE = "account_holder";

    private static final String IS_CHARGE = InstructionKind.CHARGE.sql("i");
    /** Whether a charge that is still to come would be collected. */
    private static final String IS_COLLECTED =
            "(SELECT <arrangement> = 'collected' FROM (SELECT :provider AS provider, timestamptz 'infinity' AS recorded_at) c)";

    private static final String IS_OPERATORS = IS_COLLECTED
            + " OR EXISTS (SELECT FROM operator_account WHERE merchant_id = :merchant AND provider = :provider AND payee = :payee)";

    public enum Holder {
        MERCHANT,
        OPERATOR
    }

    /**
     * Whose an account at a provider is.
     *
     * @param provider The provider that keeps the account.
     * @param account The account, as the merchant's channel names it.
     * @param holder Who owns the money in it.
     */
    @SchemaName("AccountHolder")
    public record Account(Provider provider, String account, Holder holder) {}

    /** Lets a change of holder be reverted, and expire. */
    public AccountHolders restorable() {
        changes.restorable(
                RULE, Account.class, (author, rule, account) -> set(author, rule.owner(), requireNonNull(account)));
        return this;
    }

    public List<Account> of(MerchantId merchant) {
        return outside(merchant)
                .map(Channel::route)
                .map(route -> new Account(
                        route.provider(),
                        route.payee(),
                        isOperators(merchant, route) ? Holder.OPERATOR : Holder.MERCHANT))
                .distinct()
                .toList();
    }

    /** Whether the account holds nobody's money but the merchant's: it is not the operator's, and no other merchant uses it. */
    public boolean isMerchantsAlone(MerchantId merchant, Route route) {
        return !isOperators(merchant, route)
                && !holds(
                        "EXISTS (SELECT FROM channel WHERE provider = :provider AND payee = :payee AND merchant_id <> :merchant)",
                        merchant,
                        route);
    }

    /** A merchant that was collected may since have put an account of its own first, which must not pay the operator's debts. */
    Channel payingChannel(MerchantId paid, MerchantId through, Channel primary) {
        if (isOperators(through, primary.route()) || !database.<Boolean>with(handle -> wasCollected(handle, through))) {
            return primary;
        }
        Provider provider = primary.route().provider();
        return outside(through)
                .filter(channel -> channel.spec().enabled()
                        && channel.route().provider().equals(provider)
                        && isOperators(through, channel.route()))
                .findFirst()
                // An operator that pays others through a merchant of its own has named that account itself.
                .or(() -> Optional.of(primary).filter(_ -> !through.equals(paid)))
                .orElseThrow(() -> SettlementProblems.NO_CHANNEL.refuse(
                        "provider",
                        "Merchant %s has no enabled channel to a %s account of the operator's."
                                .formatted(through, provider.name())));
    }

    /** Says whose an account is while the merchant is direct. */
    public void set(Author author, MerchantId merchant, Account wanted) {
        Route route = outside(merchant)
                .map(Channel::route)
                .filter(each -> each.provider().equals(wanted.provider())
                        && each.payee().equals(wanted.account()))
                .findFirst()
                .orElseThrow(() ->
                        Refusal.invalid("account", "is behind none of this merchant's channels to that provider"));
        String provider = wanted.provider().name();
        changes.apply(author, Rule.of(merchant, RULE, provider, wanted.account()), edit -> {
            Handle handle = edit.handle();
            if (holds(handle, IS_COLLECTED, merchant, route)) {
                throw Refusal.invalid(
                        "holder",
                        "cannot be set while the merchant is collected: every account is then the operator's");
            }
            boolean was = holds(handle, IS_OPERATORS, merchant, route);
            edit.record(
                    new Account(wanted.provider(), wanted.account(), was ? Holder.OPERATOR : Holder.MERCHANT), wanted);
            if (wanted.holder() == Holder.OPERATOR) {
                mark(handle, merchant, provider, wanted.account());
            } else {
                handle.execute(
                        "DELETE FROM operator_account WHERE merchant_id = ? AND provider = ? AND payee = ?",
                        merchant.value(),
                        provider,
                        wanted.account());
            }
            return wanted;
        });
    }

    /** For a collected merchant that becomes direct. Only an account that has taken its direct sales alone is its own again. */
    void keepWithOperator(Handle handle, MerchantId merchant) {
        Instant start = handle.select("""
                        SELECT min(set_at) AS start FROM settlement_terms t WHERE merchant_id = ? AND NOT EXISTS (
                            SELECT FROM settlement_terms WHERE merchant_id = t.merchant_id AND id >= t.id AND arrangement = 'direct')""", merchant.value())
                .map(Row.mapper(row -> row.time("start")))
                .one();
        List<Map.Entry<String, String>> charged = handle.select(
                        """
                        SELECT DISTINCT provider, payee FROM instruction i
                        WHERE merchant_id = ? AND %s AND no > ? AND recorded_at >= ? AND provider = ANY (?)""".formatted(IS_CHARGE),
                        merchant.value(),
                        InstructionNo.lowest(InstructionKind.CHARGE.series(), merchant, start),
                        start,
                        Provider.names(Provider::isOutside))
                .map(Row.mapper(row -> Map.entry(row.text("provider"), row.text("payee"))))
                .list();
        charged.forEach(account -> mark(handle, merchant, account.getKey(), account.getValue()));
        outside(merchant)
                .map(Channel::route)
                .filter(route -> !soldBefore(handle, merchant, route, start))
                .forEach(route -> mark(handle, merchant, route.provider().name(), route.payee()));
    }

    private static boolean soldBefore(Handle handle, MerchantId merchant, Route route, Instant time) {
        return handle.select(
                        """
        SELECT EXISTS (SELECT FROM instruction i WHERE merchant_id = ? AND %s
            AND provider = ? AND payee = ? AND state = 'succeeded' AND recorded_at < ?)""".formatted(IS_CHARGE),
                        merchant.value(),
                        route.provider().name(),
                        route.payee(),
                        time)
                .mapTo(Boolean.class)
                .one();
    }

    static boolean wasCollected(Handle handle, MerchantId merchant) {
        return handle.createQuery("SELECT " + Balances.WAS_COLLECTED)
                .bind("merchant", merchant.value())
                .mapTo(Boolean.class)
                .one();
    }

    private void mark(Handle handle, MerchantId merchant, String provider, String payee) {
        handle.execute(
                "INSERT INTO operator_account (merchant_id, provider, payee, since) VALUES (?, ?, ?, ?) ON CONFLICT DO NOTHING",
                merchant.value(),
                provider,
                payee,
                clock.instant());
    }

    private Stream<Channel> outside(MerchantId merchant) {
        return channels.of(merchant).stream()
                .filter(channel -> channel.route().provider().isOutside());
    }

    private boolean isOperators(MerchantId merchant, Route route) {
        return holds(IS_OPERATORS, merchant, route);
    }

    private boolean holds(String condition, MerchantId merchant, Route route) {
        return database.with(handle -> holds(handle, condition, merchant, route));
    }

    private static boolean holds(Handle handle, String condition, MerchantId merchant, Route route) {
        return Arrangement.defineIn(handle.createQuery("SELECT " + condition))
                .bind("merchant", merchant.value())
                .bind("provider", route.provider().name())
                .bind("payee", route.payee())
                .mapTo(Boolean.class)
                .one();
    }
}
