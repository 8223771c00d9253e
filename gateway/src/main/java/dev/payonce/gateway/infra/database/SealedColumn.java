package dev.payonce.gateway.infra.database;

import dev.payonce.gateway.infra.value.ProblemCode;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Gatherers;
import java.util.stream.Stream;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.statement.PreparedBatch;

/**
 * A place where values of {@link Vault#seal} are stored. One that is missing from {@link #ALL} would be lost when the
 * master key is replaced, which {@code KeyRotationTest} guards against.
 *
 * @param sealed SQL for the value within the column, which is null in a row that has none
 * @param owner SQL for the owner that it was sealed for
 */
record SealedColumn(String table, String column, String sealed, String owner) {
    private static final String RULE =
            "rule || CASE merchant_id WHEN 0 THEN '' ELSE ' of merchant ' || merchant_id END";

    private static final String PEER = "'peer ' || merchant_id || '/' || peer_no";

    static final List<SealedColumn> ALL = List.of(
            whole("alert_destination", "settings", "'alert destination ' || name"),
            whole("api_key", "signing_secret", "id"),
            whole("approval", "body", "id"),
            whole("channel", "credentials", "'channel ' || payee || ' of merchant ' || merchant_id"),
            whole("offline_issuer", "private_key", "'offline issuer ' || merchant_id"),
            new SealedColumn(
                    "payment",
                    "extras",
                    "extras::json #>> '{_screening,sealed}'",
                    "'payer of ' || merchant_id || '/' || order_no"),
            whole("payout", "recipient", "'payout ' || payout_no || ' of merchant ' || merchant_id"),
            whole("peer", "signing_key", PEER),
            whole("peer", "old_key", PEER),
            whole("retired_key", "hashing_key", "proof"),
            whole("rule_state", "previous", RULE),
            whole("rule_state", "lasting", RULE),
            whole("rule_state", "previous_lasting", RULE),
            whole("settlement_terms", "destination", "'settlement terms of merchant ' || merchant_id"),
            whole("staff_user", "authenticator", "name"),
            whole("voucher", "sealed_code", "id"),
            whole("webhook_endpoint", "secret", "id"),
            whole("webhook_endpoint", "old_secret", "id"),
            whole("webhook_endpoint", "older_secrets", "id"),
            whole("webhook_endpoint", "sealed_url", "id"));

    private static final int BATCH = 1000;

    private static final String PRIMARY_KEY = """
            SELECT attname FROM pg_index JOIN pg_attribute ON attrelid = indrelid AND attnum = ANY (indkey)
            WHERE indrelid = ?::regclass AND indisprimary""";

    private static SealedColumn whole(String table, String column, String owner) {
        return new SealedColumn(table, column, column, owner);
    }

    /** Seals each value again, in a transaction that has the database to itself. Returns how many there were. */
    long reseal(Handle transaction, Vault from, Vault to) {
        List<String> key =
                transaction.select(PRIMARY_KEY, table).mapTo(String.class).list();
        String select = "SELECT %s, %s AS old_value, %s AS sealed_for FROM %s WHERE (%2$s) IS NOT NULL"
                .formatted(String.join(", ", key), sealed, owner, table);
        String update =
                "UPDATE %s SET %s = replace(%2$s, :old_value, :new_value) WHERE %s AND strpos(%2$s, :old_value) > 0"
                        .formatted(
                                table,
                                column,
                                key.stream().map(part -> part + " = :" + part).collect(Collectors.joining(" AND ")));
        try (Stream<Map<String, Object>> rows =
                transaction.createQuery(select).setFetchSize(BATCH).mapToMap().stream()) {
            return rows.gather(Gatherers.windowFixed(BATCH))
                    .mapToLong(some -> reseal(transaction.prepareBatch(update), some, from, to))
                    .sum();
        }
    }

    private int reseal(PreparedBatch batch, List<Map<String, Object>> rows, Vault from, Vault to) {
        for (Map<String, Object> row : rows) {
            String sealedFor = String.valueOf(row.get("sealed_for"));
            String secret = open(from, String.valueOf(row.get("old_value")), sealedFor);
            batch.bindMap(row).bind("new_value", to.seal(secret, sealedFor)).add();
        }
        if (Arrays.stream(batch.execute()).anyMatch(updated -> updated != 1)) {
            throw new IllegalStateException("A value in " + table + "." + column + " could not be written back");
        }
        return rows.size();
    }

    private String open(Vault vault, String value, String sealedFor) {
        try {
            return vault.unseal(value, sealedFor);
        } catch (IllegalStateException | IllegalArgumentException _) {
            throw ProblemCode.conflict("damaged_secret")
                    .refuse(
                            "The value in %s.%s for %s is damaged: the master key does not open it. Nothing was changed."
                                    .formatted(table, column, sealedFor));
        }
    }
}
