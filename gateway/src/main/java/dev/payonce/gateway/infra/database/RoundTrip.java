package dev.payonce.gateway.infra.database;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Statements that are sent together, in a fixed order, so that the driver sees the same few texts and prepares them. */
final class RoundTrip {
    // Ranks follow the loading of classes, which differs from node to node. The statements that run last share a rank
    // and go by their text, so that every node takes the contended locks in one order.
    private static final Comparator<Bulk<?>> ORDER =
            Comparator.<Bulk<?>>comparingInt(Bulk::rank).thenComparing(Bulk::sql);

    private final Map<Bulk<?>, List<@Nullable String[]>> rows = new TreeMap<>(ORDER);

    private final boolean routed;

    RoundTrip(Database database) {
        routed = !database.citusWorkers().areAllUp();
    }

    void add(Bulk.Encoded row) {
        rows.computeIfAbsent(row.statement(), _ -> new ArrayList<>()).add(row.values());
    }

    /** In the order of their results. */
    Set<Bulk<?>> statements() {
        return rows.keySet();
    }

    PreparedStatement prepare(Connection connection, String ending) throws SQLException {
        var sql = new StringBuilder();
        for (Map.Entry<Bulk<?>, List<@Nullable String[]>> group : rows.entrySet()) {
            sql.append(
                            routed
                                    ? group.getKey().routedSql(group.getValue())
                                    : group.getKey().sql())
                    .append(';');
        }
        PreparedStatement statement =
                connection.prepareStatement(sql.append(ending).toString());

        int parameter = 1;
        for (var group : rows.entrySet()) {
            parameter = group.getKey().bind(statement, parameter, group.getValue());
        }
        return statement;
    }
}
