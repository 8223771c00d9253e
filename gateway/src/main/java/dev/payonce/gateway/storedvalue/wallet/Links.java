package dev.payonce.gateway.storedvalue.wallet;

import static java.util.Objects.requireNonNullElse;

import dev.payonce.gateway.infra.database.Bulk;
import dev.payonce.gateway.infra.database.Database;
import dev.payonce.gateway.infra.database.Lookup;
import dev.payonce.gateway.infra.database.Row;
import dev.payonce.gateway.infra.database.Select;
import dev.payonce.gateway.infra.database.Vault;
import dev.payonce.gateway.infra.schema.Secret;
import dev.payonce.gateway.infra.value.Created;
import dev.payonce.gateway.infra.value.MerchantId;
import dev.payonce.gateway.infra.value.Page;
import dev.payonce.gateway.infra.value.ProblemCode;
import dev.payonce.gateway.infra.value.Refusal;
import dev.payonce.gateway.providers.channel.Channels;
import dev.payonce.gateway.storedvalue.account.Account;
import dev.payonce.gateway.storedvalue.account.AccountId;
import dev.payonce.gateway.storedvalue.account.AccountTable;
import java.net.URI;
import java.sql.SQLException;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The links that open an account on its holder's phone. Whoever has one can spend the account, until it is revoked. */
public final class Links {
    /** The link that the wallet page was opened by has been revoked. */
    static final ProblemCode LINK_REVOKED = new ProblemCode(Refusal.Kind.UNAUTHENTICATED, "link_revoked");

    private static final Pattern TOKEN = Pattern.compile("([0-9]{1,18})/([^/]{1,64})/([^/]{1,64})/[0-9a-f]{32}");
    private static final String ONE = " WHERE merchant_id = ? AND account_no = ? AND link_no = ?";

    private record Serial(MerchantId merchant, long value) {}

    private static final Bulk<Serial> SELECT_BY_SERIAL = Bulk.of(Serial.class)
            .bigint("merchant_id", Serial::merchant)
            .bigint("serial", Serial::value)
            .sql("""
                    SELECT a.*, l.serial AS link_serial, l.revoked_at IS NOT NULL AS link_revoked
                    FROM :rows JOIN wallet_link l ON l.merchant_id = r.merchant_id AND l.serial = r.serial
                    JOIN account a ON a.merchant_id = l.merchant_id AND a.account_no = l.account_no""");

    /** A link whose token has been shown. {@code serial} is null until it has had a pay code. */
    public record Admitted(
            AccountId account, String linkNo, @Nullable Long serial) {}

    /** The account that a pay code draws on, and whether the link that fetched the code has been revoked. */
    record Payer(Account account, boolean revoked) {}

    /**
     * A link that opens an account on its holder's phone.
     *
     * @param linkNo Your own number for the link.
     * @param accountNo The account that the link opens.
     * @param url Whoever has it can spend the account. Only the call that makes the link shows it, and only until it is revoked.
     * @param createdAt When the link was made.
     * @param revokedAt When the link was revoked. Null while it works.
     */
    public record Link(
            String linkNo,
            String accountNo,
            @Secret @Nullable String url,
            Instant createdAt,
            @Nullable Instant revokedAt) {
        @Override
        public String toString() {
            return "Link " + linkNo;
        }
    }

    private final Database database;
    private final Vault vault;
    private final Channels channels;
    private final URI page;
    private final InstantSource clock;
    private final Lookup<Serial, Payer> bySerial;

    public Links(Database database, Vault vault, Channels channels, URI page, InstantSource clock) {
        this.database = database;
        this.vault = vault;
        this.channels = channels;
        this.page = page;
        this.clock = clock;
        bySerial = new Lookup<>(
                database,
                SELECT_BY_SERIAL,
                row -> new Serial(row.merchant(), row.number("link_serial")),
                row -> new Payer(AccountTable.read(row), row.flag("link_revoked")));
    }

    /**
     * From now on, checkouts in the account's currency offer the wallet. The token is a keyed hash of the numbers, so a
     * repeat gets the same one and the table holds no secret.
     */
    public Created<Link> create(Account opened, String linkNo) {
        AccountId account = opened.id();
        channels.openInHouse(account.merchant(), AccountId.PROVIDER, opened.currency());
        int made = database.execute("""
                INSERT INTO wallet_link (merchant_id, account_no, link_no, created_at) VALUES (?, ?, ?, ?)
                ON CONFLICT DO NOTHING""", account.merchant(), account.accountNo(), linkNo, clock.instant());
        Link link = get(account, linkNo);
        String url = link.revokedAt() == null ? page + "#card=" + token(account, linkNo) : null;
        return new Created<>(new Link(linkNo, account.accountNo(), url, link.createdAt(), link.revokedAt()), made == 0);
    }

    public Link get(AccountId account, String linkNo) {
        return find(account, linkNo, Links::read).orElseThrow(() -> Refusal.notFound("link with that link_no"));
    }

    /** In the order of their numbers. */
    public Page<Link> list(AccountId account, @Nullable String cursor, int limit) {
        return database.select("""
                        SELECT * FROM wallet_link WHERE merchant_id = ? AND account_no = ? AND link_no > ?
                        ORDER BY link_no""", account.merchant(), account.accountNo(), requireNonNullElse(cursor, ""))
                .page(limit, Links::read, Link::linkNo);
    }

    /** Final, at once on every node, for its pay codes too, and safe to repeat. */
    public Link revoke(AccountId account, String linkNo) {
        database.execute(
                "UPDATE wallet_link SET revoked_at = coalesce(revoked_at, ?)" + ONE,
                clock.instant(),
                account.merchant(),
                account.accountNo(),
                linkNo);
        return get(account, linkNo);
    }

    /**
     * The link that a token is of. A forged one costs no read.
     *
     * @throws Refusal if it is of none, or the link has been revoked
     */
    public Admitted admit(String token) {
        Matcher parts = TOKEN.matcher(token);
        if (!parts.matches()) {
            throw unknown();
        }
        var account = new AccountId(new MerchantId(Long.parseLong(parts.group(1))), parts.group(2));
        String linkNo = parts.group(3);
        if (!Vault.same(token(account, linkNo), token)) {
            throw unknown();
        }
        return find(account, linkNo, row -> {
                    if (row.timeOrNull("revoked_at") != null) {
                        throw LINK_REVOKED.refuse("This link has been revoked.");
                    }
                    return new Admitted(account, linkNo, row.numberOrNull("serial"));
                })
                .orElseThrow(Links::unknown);
    }

    private static Refusal unknown() {
        return ProblemCode.UNAUTHENTICATED.refuse("This link is wrong, or out of date.");
    }

    /** What the link's pay codes hold. Citus takes no {@code nextval} in an update, so the number is drawn first. */
    long serial(Admitted link) {
        Long known = link.serial();
        return known != null
                ? known
                : database.with(handle -> Select.on(
                                handle,
                                "UPDATE wallet_link SET serial = coalesce(serial, ?)" + ONE + " RETURNING serial",
                                Select.on(handle, "SELECT nextval('wallet_link_serial')")
                                        .value(Long.class),
                                link.account().merchant(),
                                link.account().accountNo(),
                                link.linkNo())
                        .value(Long.class));
    }

    /** Read after this call began, in the one statement that would otherwise have read the account alone. */
    Optional<Payer> payer(MerchantId merchant, long serial) {
        return bySerial.rows(new Serial(merchant, serial)).stream().findFirst();
    }

    private String token(AccountId account, String linkNo) {
        String named = account.merchant() + "/" + account.accountNo() + "/" + linkNo;
        return named + "/" + vault.mac("wallet link " + named);
    }

    private <T> Optional<T> find(AccountId account, String linkNo, Row.Reader<T> reader) {
        return database.select("SELECT * FROM wallet_link" + ONE, account.merchant(), account.accountNo(), linkNo)
                .find(reader);
    }

    private static Link read(Row row) throws SQLException {
        return row.with("url", null).as(Link.class);
    }
}
