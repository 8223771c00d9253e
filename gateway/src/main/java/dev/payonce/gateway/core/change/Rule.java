package dev.payonce.gateway.core.change;

import static java.util.Objects.requireNonNullElse;

import dev.payonce.gateway.infra.database.Row;
import dev.payonce.gateway.infra.value.MerchantId;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One thing that can be changed while the gateway runs.
 *
 * @param merchant null if it is the whole installation's
 * @param name its kind, then whatever tells it from others of that kind: {@code channel/wechat/main}
 */
public record Rule(@Nullable MerchantId merchant, String name) {
    public static Rule of(@Nullable MerchantId merchant, String kind, Object... parts) {
        return new Rule(
                merchant,
                Stream.concat(Stream.of(kind), Arrays.stream(parts).map(String::valueOf))
                        .collect(Collectors.joining("/")));
    }

    static Rule read(Row row) throws SQLException {
        MerchantId owner = row.merchant();
        return new Rule(owner.equals(MerchantId.INSTALLATION) ? null : owner, row.text("rule"));
    }

    public String kind() {
        return name.split("/", 2)[0];
    }

    /** One of the parts that follow the kind, counted from 0. */
    public String part(int index) {
        return name.split("/", -1)[index + 1];
    }

    /** The merchant, or else {@link MerchantId#INSTALLATION}. */
    public MerchantId owner() {
        return requireNonNullElse(merchant, MerchantId.INSTALLATION);
    }

    @Override
    public String toString() {
        return merchant == null ? name : name + " of merchant " + merchant;
    }
}
