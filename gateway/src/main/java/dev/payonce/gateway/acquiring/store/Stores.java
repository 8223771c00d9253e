package dev.payonce.gateway.acquiring.store;

import static java.util.Objects.requireNonNullElse;

import dev.payonce.gateway.core.api.Author;
import dev.payonce.gateway.core.change.Changes;
import dev.payonce.gateway.core.change.Masked;
import dev.payonce.gateway.core.change.Rule;
import dev.payonce.gateway.core.change.RuleEdit;
import dev.payonce.gateway.infra.database.Broadcasts;
import dev.payonce.gateway.infra.database.Cache;
import dev.payonce.gateway.infra.database.Database;
import dev.payonce.gateway.infra.database.Row;
import dev.payonce.gateway.infra.database.Select;
import dev.payonce.gateway.infra.value.Created;
import dev.payonce.gateway.infra.value.MerchantId;
import dev.payonce.gateway.infra.value.Names;
import dev.payonce.gateway.infra.value.ProblemCode;
import dev.payonce.gateway.infra.value.Refusal;
import dev.payonce.gateway.infra.value.Tokens;
import java.sql.SQLException;
import java.time.InstantSource;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.ToLongFunction;
import java.util.function.UnaryOperator;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.HandleCallback;
import org.jspecify.annotations.Nullable;

/** The merchants' stores and terminals. Each merchant's are kept in memory whole, so a payment reads none of them. */
public final class Stores {
    /** A merchant may have 20,000 stores and terminals in all. */
    private static final ProblemCode TOO_MANY_STORES = ProblemCode.conflict("too_many_stores");

    private static final int MAX_PLACES = 20_000;
    private static final int CODE_CHARS = 24;

    /** What can be changed of a place. */
    record Settings(String name, boolean enabled, @Nullable String code) implements Masked {
        static Settings of(Place place) {
            return new Settings(place.name(), place.enabled(), place.code());
        }

        Settings disabled() {
            return new Settings(name, false, code);
        }

        @Override
        public Settings masked(Mask mask) {
            return new Settings(name, enabled, code == null ? null : mask.of(code));
        }
    }

    private final Cache<Directory> cache;
    private final Changes changes;
    private final InstantSource clock;

    public Stores(Database database, Broadcasts broadcasts, Changes changes, InstantSource clock) {
        this.changes = changes;
        this.clock = clock;
        cache = new Cache<>(
                database,
                broadcasts,
                "stores",
                key -> database.with(handle -> load(handle, new MerchantId(Long.parseLong(key))))
                        .orElse(null));
        // Payments name their place, so taking back its creation only disables it.
        changes.restorableWithoutApproval(
                PlaceId.RULE,
                Settings.class,
                (author, rule, earlier) -> update(author, PlaceId.of(rule), (edit, now) -> {
                    Settings restored = requireNonNullElse(earlier, now.disabled());
                    edit.record(now, restored);
                    return restored;
                }));
    }

    /** The version of each of the merchant's places, as it is now. */
    public ToLongFunction<PlaceId> versions(MerchantId merchant) {
        ToLongFunction<Rule> versions = changes.versions(merchant, PlaceId.RULE);
        return id -> versions.applyAsLong(id.rule());
    }

    public long version(PlaceId id) {
        return changes.version(id.rule());
    }

    /** Empty if there is no such merchant. */
    public Optional<Directory> find(MerchantId merchant) {
        return Optional.ofNullable(cache.get(merchant.toString()));
    }

    public Directory of(MerchantId merchant) {
        return find(merchant).orElseThrow();
    }

    public Place get(PlaceId id) {
        return of(id.merchant()).get(id);
    }

    /** Creates the place, or finds that an earlier call with the same terms did. */
    public Created<Place> create(Author author, PlaceId id, Place.Kind kind, String name) {
        return cache.update(id.merchant().toString(), handle -> {
            handle.execute(
                    "SELECT FROM merchant WHERE id = ? FOR NO KEY UPDATE",
                    id.merchant().value());
            Directory directory = load(handle, id.merchant()).orElseThrow();
            Optional<Place> existing =
                    kind == Place.Kind.STORE ? directory.store(id.storeNo()) : directory.terminal(id.terminalNo());
            if (kind != Place.Kind.STORE) {
                var _ = directory.get(id.store());
            }
            if (existing.isPresent()) {
                Place first = existing.get();
                Refusal.unlessSame("store_no", first.id().storeNo(), id.storeNo());
                Refusal.unlessSame("kind", Names.of(first.kind()), Names.of(kind));
                Refusal.unlessSame("name", first.firstName(), name);
                return new Created<>(first, true);
            }
            if (directory.size() >= MAX_PLACES) {
                throw TOO_MANY_STORES.refuse("A merchant may have " + MAX_PLACES + " stores and terminals in all.");
            }
            String code = kind == Place.Kind.TILL ? null : Tokens.random(CODE_CHARS);
            var place = new Place(id, kind, name, name, true, code, clock.instant());
            insert(handle, place);
            changes.created(handle, author, id.rule(), Settings.of(place));
            return new Created<>(place, false);
        });
    }

    /** Changes whichever of the two is not null. */
    public void change(Author author, PlaceId id, @Nullable String name, @Nullable Boolean enabled) {
        amend(
                author,
                get(id).id(),
                now -> new Settings(
                        requireNonNullElse(name, now.name()), requireNonNullElse(enabled, now.enabled()), now.code()));
    }

    /** Gives the place a new printed code. The old one stops working at once. */
    public void replaceCode(Author author, PlaceId id) {
        if (get(id).code() == null) {
            throw Refusal.notFound("printed code for a till");
        }
        String code = Tokens.random(CODE_CHARS);
        amend(author, id, now -> new Settings(now.name(), now.enabled(), code));
    }

    /** Runs a change to the merchant itself, whose name is kept in memory with its stores. */
    public <T> T updateMerchant(MerchantId merchant, HandleCallback<T, RuntimeException> change) {
        return cache.update(merchant.toString(), change);
    }

    private void amend(Author author, PlaceId id, UnaryOperator<Settings> change) {
        update(author, id, (edit, now) -> {
            Settings next = change.apply(now);
            edit.recordPartial(
                    now, next, Settings.class, lasting -> Optional.of(change.apply(lasting.orElse(now.disabled()))));
            return next;
        });
    }

    /** {@code change} records what it does. */
    private void update(Author author, PlaceId id, BiFunction<RuleEdit, Settings, Settings> change) {
        String where = " WHERE merchant_id = :merchant AND store_no = :store AND terminal_no = :terminal";
        Map<String, Object> key = Map.of(
                "merchant",
                id.merchant().value(),
                "store",
                id.storeNo(),
                "terminal",
                requireNonNullElse(id.terminalNo(), ""));
        cache.update(
                id.merchant().toString(),
                handle -> changes.apply(handle, author, id.rule(), edit -> {
                    Settings before = Settings.of(handle.createQuery("SELECT * FROM place" + where)
                            .bindMap(key)
                            .map(Row.mapper(Stores::read))
                            .one());
                    Settings after = change.apply(edit, before);
                    return handle.createUpdate(
                                    "UPDATE place SET name = :name, enabled = :enabled, code = :code" + where)
                            .bindMap(key)
                            .bind("name", after.name())
                            .bind("enabled", after.enabled())
                            .bind("code", after.code())
                            .execute();
                }));
    }

    private static void insert(Handle handle, Place place) {
        handle.createUpdate("""
                        INSERT INTO place (merchant_id, store_no, terminal_no, kind, name, first_name, enabled, code, created_at)
                        VALUES (:merchant, :store, :terminal, :kind, :name, :name, true, :code, :at)""")
                .bind("merchant", place.id().merchant().value())
                .bind("store", place.id().storeNo())
                .bind("terminal", requireNonNullElse(place.id().terminalNo(), ""))
                .bind("kind", Names.of(place.kind()))
                .bind("name", place.name())
                .bind("code", place.code())
                .bind("at", place.createdAt())
                .execute();
    }

    private static Optional<Directory> load(Handle handle, MerchantId merchant) {
        return handle.select("SELECT name FROM merchant WHERE id = ?", merchant.value())
                .mapTo(String.class)
                .findOne()
                .map(name -> new Directory(
                        name,
                        Select.on(handle, "SELECT * FROM place WHERE merchant_id = ?", merchant)
                                .list(Stores::read)));
    }

    private static Place read(Row row) throws SQLException {
        String terminalNo = row.text("terminal_no");
        return row.with(
                        "id",
                        new PlaceId(row.merchant(), row.text("store_no"), terminalNo.isEmpty() ? null : terminalNo))
                .as(Place.class);
    }
}
