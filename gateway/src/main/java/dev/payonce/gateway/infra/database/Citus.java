package dev.payonce.gateway.infra.database;

import dev.payonce.gateway.infra.value.Refusal;
import java.util.List;
import org.jdbi.v3.core.Handle;

/** All that differs on a database with the Citus extension: where the tables lie, and a few settings. The SQL does not. */
final class Citus {
    /**
     * One connection to each worker means one snapshot of each merchant. Rows are guarded by their own locks, so nodes
     * need not take turns at whole shards. Citus cannot make a plan without the parameters' values. A bill's
     * rows go to their shard, however many they are.
     */
    static final String SESSION = """
            SET citus.max_adaptive_executor_pool_size = 1; SET citus.enable_deadlock_prevention = off;
            SET plan_cache_mode = force_custom_plan; SET citus.propagate_set_commands = 'local';
            SET citus.local_table_join_policy = 'prefer-local'; SET citus.max_intermediate_result_size = -1""";

    /** Citus calls every trigger on a shard unsafe. Ours touch nothing but their own merchant's rows. */
    private static final String ALLOW_TRIGGERS = "SET citus.enable_unsafe_triggers = on";

    /**
     * The tables that are distributed: those that start with the merchant, less the few that nodes cache or read as a
     * whole. They stay on the coordinator, whose commit is also the one that tells the other nodes.
     */
    static final String BY_MERCHANT = """
            SELECT c.oid::regclass AS name FROM pg_class c JOIN pg_attribute a ON a.attrelid = c.oid
            WHERE c.relnamespace = current_schema()::regnamespace AND c.relkind = 'r' AND a.attnum = 1 AND a.attname = 'merchant_id'
                AND c.relname NOT IN ('activity', 'place', 'rule_state', 'switch', 'webhook_endpoint')""";

    private Citus() {}

    static boolean isInstalled(Handle handle) {
        return handle.select("SELECT EXISTS (SELECT FROM pg_extension WHERE extname = 'citus')")
                .mapTo(Boolean.class)
                .one();
    }

    /** A worker's commit follows the worker's own settings, and one that spans workers is prepared first. */
    static void requireDurableWorkers(Handle handle) {
        List<String> unfit = handle.select("""
                        SELECT nodename || ':' || nodeport FROM run_command_on_workers(?) WHERE success AND result <> 't'""", """
                        SELECT current_setting('fsync') = 'on' AND current_setting('synchronous_commit') <> 'off'
                            AND current_setting('max_prepared_transactions') <> '0'""").mapTo(String.class).list();
        if (!unfit.isEmpty()) {
            throw Refusal.invalid(
                    "database",
                    "needs fsync, synchronous_commit and prepared transactions on its workers: "
                            + String.join(", ", unfit));
        }
    }

    /** Distributes the tables that are not yet, all or none, with each merchant's rows together. Nodes take turns. */
    static void distribute(Handle handle) {
        handle.useTransaction(transaction -> {
            transaction.execute("SELECT pg_advisory_xact_lock(hashtextextended('distribution', 0))");
            transaction.execute(ALLOW_TRIGGERS + "; SET LOCAL citus.multi_shard_modify_mode = sequential");
            // A table comes after those that it refers to, which are older.
            transaction
                    .select(BY_MERCHANT
                            + " AND c.oid NOT IN (SELECT logicalrelid FROM pg_dist_partition) ORDER BY c.oid")
                    .mapTo(String.class)
                    .list()
                    .forEach(table ->
                            transaction.execute("SELECT create_distributed_table(?::regclass, 'merchant_id')", table));
        });
    }
}
