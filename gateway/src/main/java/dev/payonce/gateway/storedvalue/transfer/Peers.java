package dev.payonce.gateway.storedvalue.transfer;

import static java.util.Objects.requireNonNullElse;

import dev.payonce.gateway.core.api.Author;
import dev.payonce.gateway.core.change.Changes;
import dev.payonce.gateway.core.change.Rule;
import dev.payonce.gateway.core.change.RuleEdit;
import dev.payonce.gateway.core.webhook.Targets;
import dev.payonce.gateway.infra.database.Broadcasts;
import dev.payonce.gateway.infra.database.Bulk;
import dev.payonce.gateway.infra.database.Cache;
import dev.payonce.gateway.infra.database.Database;
import dev.payonce.gateway.infra.database.Lookup;
import dev.payonce.gateway.infra.database.Row;
import dev.payonce.gateway.infra.database.Select;
import dev.payonce.gateway.infra.database.Vault;
import dev.payonce.gateway.infra.value.Created;
import dev.payonce.gateway.infra.value.MerchantId;
import dev.payonce.gateway.infra.value.Page;
import dev.payonce.gateway.infra.value.Refusal;
import java.net.URI;
import java.sql.SQLException;
import java.time.Duration;
import java.time.InstantSource;
import java.util.Currency;
import java.util.Optional;
import java.util.function.BiConsumer;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/** The merchants' peers. A link and a key are run-time rules, so each change to one is on record. */
public final class Peers {
    public static final String LINK_RULE = "peer";
    private static final String KEY_RULE = "peer_key";

    private static final String VIEWS = """
            SELECT p.*, r.version FROM peer p
            LEFT JOIN rule_state r ON r.merchant_id = p.merchant_id AND r.rule LIKE '%1$s/%%' AND r.rule = '%1$s/' || peer_no
            WHERE p.merchant_id = ? AND peer_no\s""".formatted(LINK_RULE);

    private static final Bulk<PeerId> EXPOSURE = Bulk.of(PeerId.class)
            .bigint("merchant_id", PeerId::merchant)
            .text("peer_no", PeerId::peerNo)
            .sql("SELECT p.* FROM :rows JOIN peer p ON p.merchant_id = r.merchant_id AND p.peer_no = r.peer_no");

    private final Cache<Peer> cache;
    private final Lookup<PeerId, Exposure> exposures;
    private final Database database;
    private final Changes changes;
    private final Vault vault;
    private final Targets targets;
    private final URI publicUrl;
    private final InstantSource clock;

    public Peers(
            Database database,
            Broadcasts broadcasts,
            Changes changes,
            Vault vault,
            Targets targets,
            URI publicUrl,
            InstantSource clock) {
        this.database = database;
        this.changes = changes;
        this.vault = vault;
        this.targets = targets;
        this.publicUrl = publicUrl;
        this.clock = clock;
        cache = new Cache<>(
                database,
                broadcasts,
                "peers",
                key -> database.with(handle -> select(handle, PeerId.parse(key)))
                        .orElse(null));
        exposures = new Lookup<>(database, EXPOSURE, Peers::readId, Peers::readExposure);
        changes.restorable(LINK_RULE, Peer.Link.class, (author, rule, link) -> {
            if (link == null) {
                throw Changes.irreversible(rule);
            }
            link(author, new PeerId(rule.owner(), rule.part(0)), link);
        });
    }

    /** Makes our key and our address for a new peer. Nothing passes until it is {@link #link linked}. */
    public Created<PeerView> add(PeerId id, Currency currency) {
        String sealed = SigningKey.generate().seal(vault, id);
        int added =
                database.execute("""
                INSERT INTO peer (merchant_id, peer_no, currency, signing_key, created_at) VALUES (?, ?, ?, ?, ?)
                ON CONFLICT DO NOTHING""", id.merchant(), id.peerNo(), currency.getCurrencyCode(), sealed, clock.instant());
        Refusal.unlessSame("currency", get(id).currency(), currency);
        return new Created<>(view(id), added == 0);
    }

    /** Refuses a URL that a webhook could not be sent to either. */
    URI checkUrl(String text) {
        return targets.check(text);
    }

    public PeerView link(Author author, PeerId id, Peer.Link link) {
        SigningKey.requirePublicKey(link.publicKey());
        change(author, id, LINK_RULE, (edit, peer) -> {
            edit.recordFields(peer.link(), link);
            edit.handle()
                    .execute(
                            """
                    UPDATE peer SET url = ?, public_key = ?, exposure_limit = ?, enabled = ?, admits_incoming = false, admits_outgoing = false
                    WHERE merchant_id = ? AND peer_no = ?""",
                            link.url().toString(),
                            link.publicKey(),
                            link.exposureLimit(),
                            link.enabled(),
                            id.merchant().value(),
                            id.peerNo());
        });
        return view(id);
    }

    /** Makes a new key of ours. The old one signs beside it for {@code overlap}, which no retry cuts short. */
    PeerView rotateKey(Author author, PeerId id, Duration overlap) {
        SigningKey next = SigningKey.generate();
        change(author, id, KEY_RULE, (edit, peer) -> {
            Peer.Retiring retiring = peer.retiring();
            if (retiring != null && retiring.until().isAfter(clock.instant()) && !overlap.isZero()) {
                throw TransferProblems.ROTATION_UNDER_WAY.refuse(
                        "The key has been rotated, and the old one signs until " + retiring.until()
                                + ". Read the peer for the new key, or end both with overlap_seconds 0.");
            }
            edit.record(peer.key().publicKey(), next.publicKey());
            edit.handle()
                    .execute(
                            """
                    UPDATE peer SET old_key = signing_key, old_expires_at = ?, signing_key = ? WHERE merchant_id = ? AND peer_no = ?""",
                            clock.instant().plus(overlap),
                            next.seal(vault, id),
                            id.merchant().value(),
                            id.peerNo());
        });
        return view(id);
    }

    private void change(Author author, PeerId id, String kind, BiConsumer<RuleEdit, Peer> write) {
        cache.update(
                id.toString(),
                handle -> changes.apply(handle, author, Rule.of(id.merchant(), kind, id.peerNo()), edit -> {
                    write.accept(edit, select(handle, id).orElseThrow(Peers::unknown));
                    return true;
                }));
    }

    Optional<Peer> find(PeerId id) {
        return Optional.ofNullable(cache.get(id.toString()));
    }

    public Peer get(PeerId id) {
        return find(id).orElseThrow(Peers::unknown);
    }

    /** As read after this call began. */
    Exposure exposure(PeerId id) {
        return exposures.rows(id).getFirst();
    }

    /** Read afresh, so that every node shows a change at once. */
    PeerView view(PeerId id) {
        return database.select(VIEWS + "= ?", id.merchant(), id.peerNo())
                .find(this::readView)
                .orElseThrow(Peers::unknown);
    }

    /** Whether the link, as it was read, goes back to an earlier one at some time. */
    boolean isTemporary(PeerView peer) {
        return peer.version() > 0 && changes.get(peer.version()).revertAt() != null;
    }

    /** In the order of their names, starting above {@code cursor}. */
    Page<PeerView> list(MerchantId merchant, @Nullable String cursor, int limit) {
        return database.select(VIEWS + "> ? ORDER BY peer_no", merchant, requireNonNullElse(cursor, ""))
                .page(limit, this::readView, PeerView::peerNo);
    }

    private Optional<Peer> select(Handle handle, PeerId id) {
        return Select.on(handle, "SELECT * FROM peer WHERE merchant_id = ? AND peer_no = ?", id.merchant(), id.peerNo())
                .find(this::read);
    }

    private PeerView readView(Row row) throws SQLException {
        return PeerView.of(read(row), readExposure(row), row.number("version"), publicUrl);
    }

    private Peer read(Row row) throws SQLException {
        PeerId id = readId(row);
        String url = row.textOrNull("url");
        String oldKey = row.textOrNull("old_key");
        return new Peer(
                id,
                row.number("id"),
                row.currency(),
                url == null
                        ? null
                        : new Peer.Link(
                                URI.create(url),
                                row.text("public_key"),
                                row.number("exposure_limit"),
                                row.flag("enabled")),
                SigningKey.unseal(vault, id, row.text("signing_key")),
                oldKey == null
                        ? null
                        : new Peer.Retiring(SigningKey.unseal(vault, id, oldKey), row.time("old_expires_at")),
                row.time("created_at"));
    }

    private static PeerId readId(Row row) throws SQLException {
        return new PeerId(row.merchant(), row.text("peer_no"));
    }

    private static Exposure readExposure(Row row) throws SQLException {
        return new Exposure(row.as(Position.class), row.number("exposure_limit"));
    }

    private static Refusal unknown() {
        return Refusal.notFound("peer with that name");
    }
}
