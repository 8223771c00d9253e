package dev.payonce.gateway.core.merchant;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.payonce.gateway.core.api.Author;
import dev.payonce.gateway.core.change.Changes;
import dev.payonce.gateway.core.change.Rule;
import dev.payonce.gateway.infra.database.AdvisoryLock;
import dev.payonce.gateway.infra.database.Conditions;
import dev.payonce.gateway.infra.database.Database;
import dev.payonce.gateway.infra.database.Row;
import dev.payonce.gateway.infra.database.Select;
import dev.payonce.gateway.infra.value.Created;
import dev.payonce.gateway.infra.value.MerchantId;
import dev.payonce.gateway.infra.value.Page;
import dev.payonce.gateway.infra.value.ProblemCode;
import dev.payonce.gateway.infra.value.Refusal;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/**
 * The installation's merchants. A merchant's {@code merchant_no} is its business number. Its name can change, and can
 * be another's too if it has a number.
 */
public record Merchants(Database database, Changes changes) {
    private static final Pattern NAME = Pattern.compile("[^\\p{C}]{1,64}");
    private static final String SELECT = """
            SELECT m.*, (SELECT version FROM rule_state WHERE merchant_id = m.id AND rule = 'merchant/' || m.id) AS version
            FROM merchant m\s""";

    /** Another merchant has that name, and this one has no `merchant_no`. */
    static final ProblemCode NAME_TAKEN = ProblemCode.conflict("name_taken");

    public record Merchant(MerchantId id, @Nullable String merchantNo, String name, long version) {}

    /** What the record of changes shows. */
    private record Settings(@Nullable String merchantNo, String name) {}

    /** Adds a merchant that has no number. */
    public Merchant create(Author author, String name) {
        return add(author, null, name).resource();
    }

    /** With no number a repeat cannot be told from a second owner, so a name that is taken is refused. */
    public Created<Merchant> add(Author author, @Nullable String merchantNo, String name) {
        requireName(name);
        return database.with(handle -> handle.inTransaction(transaction -> {
            if (merchantNo == null) {
                requireFree(transaction, name);
            }
            Optional<MerchantId> made = transaction
                    .createQuery("""
                            INSERT INTO merchant (merchant_no, name, first_name) VALUES (:number, :name, :firstName)
                            ON CONFLICT DO NOTHING RETURNING id AS merchant_id""")
                    .bind("number", merchantNo)
                    .bind("name", name)
                    .bind("firstName", merchantNo == null ? null : name)
                    .map(Row.mapper(Row::merchant))
                    .findOne();
            made.ifPresent(id -> changes.created(transaction, author, rule(id), new Settings(merchantNo, name)));
            MerchantId id = made.orElseGet(() -> repeated(transaction, requireNonNull(merchantNo), name));
            return new Created<>(get(transaction, id), made.isEmpty());
        }));
    }

    private static MerchantId repeated(Handle handle, String merchantNo, String name) {
        Map.Entry<MerchantId, String> first = Select.on(
                        handle, "SELECT id AS merchant_id, first_name FROM merchant WHERE merchant_no = ?", merchantNo)
                .one(row -> Map.entry(row.merchant(), row.text("first_name")));
        Refusal.unlessSame("name", first.getValue(), name);
        return first.getKey();
    }

    /**
     * Changes whichever of the two is not null. A merchant that has no number can be given one, once. The transaction
     * must be one that makes nodes forget the name that they keep in memory.
     */
    public Merchant change(
            Handle transaction, Author author, MerchantId id, @Nullable String merchantNo, @Nullable String name) {
        changes.apply(transaction, author, rule(id), edit -> {
            Merchant old = get(transaction, id);
            var next = new Settings(
                    merchantNo == null ? old.merchantNo() : merchantNo, requireNonNullElse(name, old.name()));
            requireName(next.name());
            if (merchantNo != null && !merchantNo.equals(old.merchantNo())) {
                giveNumber(transaction, old, merchantNo, next.name());
            } else if (old.merchantNo() == null && !next.name().equals(old.name())) {
                requireFree(transaction, next.name());
            }
            edit.record(new Settings(old.merchantNo(), old.name()), next);
            return transaction.execute("UPDATE merchant SET name = ? WHERE id = ?", next.name(), id.value());
        });
        return get(transaction, id);
    }

    private static void giveNumber(Handle transaction, Merchant merchant, String merchantNo, String name) {
        if (merchant.merchantNo() != null) {
            throw ProblemCode.TERMS_DIFFER.refuse(
                    "merchant_no", "This merchant's number is " + merchant.merchantNo() + ", and cannot be changed.");
        }
        if (isTaken(transaction, "merchant_no", merchantNo)) {
            throw ProblemCode.TERMS_DIFFER.refuse("merchant_no", "Another merchant has the number " + merchantNo + ".");
        }
        transaction.execute(
                "UPDATE merchant SET merchant_no = ?, first_name = ? WHERE id = ?",
                merchantNo,
                name,
                merchant.id().value());
    }

    private static void requireName(String name) {
        if (!NAME.matcher(name).matches() || name.isBlank()) {
            throw Refusal.invalid("name", "must be 1 to 64 printable characters");
        }
    }

    private static void requireFree(Handle transaction, String name) {
        if (isTaken(transaction, "name", name)) {
            throw NAME_TAKEN.refuse(
                    "name",
                    "There is already a merchant called " + name + ". Another of that name needs a merchant_no.");
        }
    }

    /** Those who ask about one value take turns, until their transactions end. */
    private static boolean isTaken(Handle transaction, String column, String value) {
        AdvisoryLock.take(transaction, "merchant " + column + " " + value);
        return !select(transaction, "WHERE " + column + " = ? LIMIT 1", value).isEmpty();
    }

    /** All that have this text as their name or as their number. */
    public List<Merchant> called(String text) {
        return database.with(handle -> select(handle, "WHERE name = ? OR merchant_no = ? ORDER BY id", text, text));
    }

    public Merchant get(MerchantId id) {
        return database.with(handle -> get(handle, id));
    }

    private static Merchant get(Handle handle, MerchantId id) {
        return select(handle, "WHERE id = ?", id.value()).stream()
                .findFirst()
                .orElseThrow(() -> Refusal.notFound("such merchant"));
    }

    public List<Merchant> list() {
        return database.with(handle -> select(handle, "ORDER BY id"));
    }

    /** By id. {@code part} is any part of the name. */
    public Page<Merchant> list(@Nullable String part, @Nullable String merchantNo, long afterId, int limit) {
        return new Conditions()
                .and("id > ?", afterId)
                .and("strpos(lower(name), lower(?)) > 0", part)
                .and("merchant_no = ?", merchantNo)
                .select(database, SELECT, "ORDER BY id")
                .page(limit, Merchants::read, merchant -> merchant.id().toString());
    }

    private static Rule rule(MerchantId id) {
        return Rule.of(id, "merchant", id);
    }

    private static Merchant read(Row row) throws SQLException {
        return new Merchant(
                new MerchantId(row.number("id")),
                row.textOrNull("merchant_no"),
                row.text("name"),
                row.number("version"));
    }

    private static List<Merchant> select(Handle handle, String condition, Object... arguments) {
        return Select.on(handle, SELECT + condition, arguments).list(Merchants::read);
    }
}
