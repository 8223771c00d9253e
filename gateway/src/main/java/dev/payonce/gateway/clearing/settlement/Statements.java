package dev.payonce.gateway.clearing.settlement;

import static java.util.Objects.requireNonNullElse;

import dev.payonce.gateway.core.provider.Provider;
import dev.payonce.gateway.infra.database.Database;
import dev.payonce.gateway.infra.database.Row;
import dev.payonce.gateway.infra.database.Select;
import dev.payonce.gateway.infra.value.Beijing;
import dev.payonce.gateway.infra.value.MerchantId;
import dev.payonce.gateway.infra.value.Money;
import dev.payonce.gateway.infra.value.Page;
import dev.payonce.gateway.infra.value.Refusal;
import java.sql.SQLException;
import java.time.LocalDate;
import java.util.List;
import java.util.function.BiFunction;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/** Reads settlements. */
public record Statements(Database database) {
    public static final String ID_PREFIX = "stl_";

    /** The keys of every merchant's settlements that were made in the day from {@code :start}. */
    public static final String MADE_THAT_DAY = """
            SELECT merchant_id, id FROM settlement
            WHERE created_at >= :start AND created_at < CAST(:start AS timestamptz) + interval '24 hours' ORDER BY merchant_id, id""";

    public Statement get(MerchantId merchant, String id) {
        return select("AND id = ?", merchant, id)
                .find(Statements::read)
                .orElseThrow(() -> Refusal.notFound("settlement with that id"));
    }

    /** Newest first. */
    public Page<Statement> list(MerchantId merchant, @Nullable String cursor, int limit) {
        String before = requireNonNullElse(cursor, "~");
        return select("AND id < ? ORDER BY id DESC", merchant, before).page(limit, Statements::read, Statement::id);
    }

    public List<Statement> carriedInto(MerchantId merchant, String id) {
        return select("AND carried_to = ? ORDER BY id", merchant, id).list(Statements::read);
    }

    /** What the settlements that were made on this day have taken over. */
    public static <T> List<T> carriedIntoDay(Handle handle, LocalDate day, BiFunction<MerchantId, Statement, T> each) {
        return handle.createQuery("""
                        SELECT earlier.* FROM (%s) s JOIN settlement earlier ON (earlier.merchant_id, carried_to) = (s.merchant_id, s.id)
                        ORDER BY earlier.merchant_id, earlier.id""".formatted(MADE_THAT_DAY))
                .bind("start", Beijing.start(day))
                .map(Row.mapper(row -> each.apply(row.merchant(), read(row))))
                .list();
    }

    private Select select(String rest, Object... arguments) {
        return database.select("SELECT * FROM settlement WHERE merchant_id = ? " + rest, arguments);
    }

    static Statement read(Row row) throws SQLException {
        Arrangement stored = row.constant("arrangement", Arrangement.class);
        boolean converted =
                stored == Arrangement.COLLECTED && !row.text("currency").equals(Money.CNY.getCurrencyCode());
        Arrangement arrangement = converted ? Arrangement.REMITTED : stored;
        boolean direct = arrangement == Arrangement.DIRECT;
        return row.with("arrangement", arrangement)
                .with("provider", direct ? Provider.named(row.text("provider")) : null)
                .with("account", row.textOrNull("payee"))
                .with("fees_to_invoice", direct ? row.number("fees") - row.number("provider_fees") : 0)
                .as(Statement.class);
    }
}
