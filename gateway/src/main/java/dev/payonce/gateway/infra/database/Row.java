package dev.payonce.gateway.infra.database;

import static java.util.Objects.requireNonNull;

import dev.payonce.gateway.infra.value.Json;
import dev.payonce.gateway.infra.value.MerchantId;
import dev.payonce.gateway.infra.value.Money;
import dev.payonce.gateway.infra.value.Names;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.util.Currency;
import java.util.HashMap;
import java.util.Map;
import org.jdbi.v3.core.mapper.RowMapper;
import org.jspecify.annotations.Nullable;

/** A result row, read back into the types that {@link Bulk} writes. */
public final class Row {
    private final ResultSet results;
    private final Map<String, @Nullable Object> given;

    Row(ResultSet results) {
        this(results, Map.of());
    }

    private Row(ResultSet results, Map<String, @Nullable Object> given) {
        this.results = results;
        this.given = given;
    }

    /** Maps one row. */
    @FunctionalInterface
    public interface Reader<T> {
        T read(Row row) throws SQLException;
    }

    public static <T> RowMapper<T> mapper(Reader<T> reader) {
        return (results, _) -> reader.read(new Row(results));
    }

    /** Reads each row {@link #as} this record. */
    public static <T extends Record> Reader<T> into(Class<T> type) {
        return row -> row.as(type);
    }

    /**
     * The record whose components are this row's columns of the same names: {@code paidAt} is {@code paid_at}. Only a
     * {@code @Nullable} component is ever null. A {@link MerchantId} is {@code merchant_id}, {@link Money} is in the
     * row's {@code currency}, and a component that is a record is read from this same row.
     */
    public <T extends Record> T as(Class<T> type) throws SQLException {
        return type.cast(RecordColumns.OF.get(type).read(this, given));
    }

    /** Gives {@link #as} the value of a component that is not simply a column. It is named as a column would be. */
    public Row with(String component, @Nullable Object value) {
        var more = new HashMap<String, @Nullable Object>(given);
        more.put(component, value);
        return new Row(results, more);
    }

    public String text(String column) throws SQLException {
        return requireNonNull(textOrNull(column), column);
    }

    public @Nullable String textOrNull(String column) throws SQLException {
        return results.getString(column);
    }

    public long number(String column) throws SQLException {
        return results.getLong(column);
    }

    public @Nullable Long numberOrNull(String column) throws SQLException {
        return results.getObject(column, Long.class);
    }

    public boolean flag(String column) throws SQLException {
        return results.getBoolean(column);
    }

    public LocalDate date(String column) throws SQLException {
        return results.getObject(column, LocalDate.class);
    }

    public Instant time(String column) throws SQLException {
        return requireNonNull(timeOrNull(column), column);
    }

    public @Nullable Instant timeOrNull(String column) throws SQLException {
        OffsetDateTime time = results.getObject(column, OffsetDateTime.class);
        return time == null ? null : time.toInstant();
    }

    public <E extends Enum<E>> E constant(String column, Class<E> type) throws SQLException {
        return Names.parse(type, text(column));
    }

    public Map<String, String> strings(String column) throws SQLException {
        String json = textOrNull(column);
        return json == null ? Map.of() : Json.readStrings(json);
    }

    public MerchantId merchant() throws SQLException {
        return new MerchantId(number("merchant_id"));
    }

    public Currency currency() throws SQLException {
        return Currency.getInstance(text("currency"));
    }

    public Money money(String column) throws SQLException {
        return money(column, "currency");
    }

    public Money money(String column, String currencyColumn) throws SQLException {
        return new Money(number(column), Currency.getInstance(text(currencyColumn)));
    }
}
