package dev.payonce.gateway.storedvalue.account;

import dev.payonce.gateway.infra.database.Bulk;
import dev.payonce.gateway.infra.database.Change;
import dev.payonce.gateway.infra.database.Commits;
import dev.payonce.gateway.infra.database.Conditions;
import dev.payonce.gateway.infra.database.Database;
import dev.payonce.gateway.infra.database.Lookup;
import dev.payonce.gateway.infra.database.OptimisticRetry;
import dev.payonce.gateway.infra.database.Row;
import dev.payonce.gateway.infra.value.Created;
import dev.payonce.gateway.infra.value.MerchantId;
import dev.payonce.gateway.infra.value.Names;
import dev.payonce.gateway.infra.value.Page;
import dev.payonce.gateway.infra.value.Refusal;
import java.sql.SQLException;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Optional;

/** Tops up and withdraws on the merchant's word. One business number moves money once. */
public final class Adjustments {
    private static final Bulk<Adjustment> INSERT = Bulk.of(Adjustment.class)
            .bigint("merchant_id", a -> a.request().account().merchant())
            .text("subject", a -> a.request().subject())
            .text("kind", a -> a.request().kind())
            .text("account_no", a -> a.request().account().accountNo())
            .bigint("amount", a -> a.request().amount())
            .bigint("bonus", a -> a.request().bonus())
            .text("currency", Adjustment::currency)
            .text("note", a -> a.request().note())
            .time("created_at", Adjustment::createdAt)
            .insertInto("account_adjustment", "ON CONFLICT DO NOTHING RETURNING merchant_id, subject");

    private static final Bulk<Key> SELECT = Bulk.of(Key.class)
            .bigint("merchant_id", Key::merchant)
            .text("subject", Key::subject)
            .sql("SELECT a.* FROM :rows JOIN account_adjustment a USING (merchant_id, subject)");

    private record Key(MerchantId merchant, String subject) {}

    private final Lookup<Key, Adjustment> rows;
    private final Database database;
    private final AccountTable accounts;
    private final Commits commits;
    private final AccountEvents events;
    private final InstantSource clock;

    public Adjustments(
            Database database, AccountTable accounts, Commits commits, AccountEvents events, InstantSource clock) {
        this.database = database;
        this.accounts = accounts;
        this.commits = commits;
        this.events = events;
        this.clock = clock;
        rows = new Lookup<>(database, SELECT, row -> new Key(row.merchant(), row.text("subject")), Adjustments::read);
    }

    public Created<Adjustment> make(Adjustment.Request request) {
        return OptimisticRetry.untilWon(() -> {
            // The account is read first, so a copy of this request that has emptied it is then found as a repeat.
            Optional<Account> account = accounts.find(request.account());
            Adjustment known =
                    find(request.account().merchant(), request.subject()).orElse(null);
            if (known == null) {
                return record(request, account.orElseThrow(AccountTable::missing));
            }
            Refusal.unlessSame(
                    "account_no",
                    known.request().account().accountNo(),
                    request.account().accountNo());
            Refusal.unlessSame("amount", known.request().amount(), request.amount());
            Refusal.unlessSame("bonus", known.request().bonus(), request.bonus());
            return Optional.of(new Created<>(known, true));
        });
    }

    public Adjustment get(MerchantId merchant, Adjustment.Kind kind, String number) {
        return find(merchant, kind.subject(number))
                .orElseThrow(() -> Refusal.notFound("record with that " + Names.of(kind) + "_no"));
    }

    /** Newest first. */
    public Page<Adjustment> list(MerchantId merchant, Adjustment.Kind kind, long before, int limit) {
        return Conditions.of(merchant)
                .and("kind = ?", kind)
                .newest(database, "SELECT * FROM account_adjustment", "serial", before, limit, Adjustments::read);
    }

    private Optional<Created<Adjustment>> record(Adjustment.Request request, Account account) {
        var adjustment = new Adjustment(request, account.currency(), clock.instant());
        Change change = adjustment.move(account, Change.guardedBy(INSERT, adjustment));
        Instant now = adjustment.createdAt();
        switch (request.kind()) {
            case TOP_UP ->
                events.announce(change, account.id(), AccountEvents.TOPPED_UP, now, TopUpView.of(adjustment));
            case WITHDRAWAL ->
                events.announce(change, account.id(), AccountEvents.WITHDRAWN, now, WithdrawalView.of(adjustment));
        }
        return commits.commit(change, new Created<>(adjustment, false));
    }

    private Optional<Adjustment> find(MerchantId merchant, String subject) {
        return rows.rows(new Key(merchant, subject)).stream().findFirst();
    }

    private static Adjustment read(Row row) throws SQLException {
        String subject = row.text("subject");
        var request = new Adjustment.Request(
                row.constant("kind", Adjustment.Kind.class),
                subject.substring(subject.indexOf('/') + 1),
                AccountTable.readId(row),
                row.number("amount"),
                row.number("bonus"),
                row.textOrNull("note"));
        return new Adjustment(request, row.currency(), row.time("created_at"));
    }
}
