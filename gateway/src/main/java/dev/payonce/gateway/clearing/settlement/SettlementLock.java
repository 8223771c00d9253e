package dev.payonce.gateway.clearing.settlement;

import dev.payonce.gateway.infra.database.AdvisoryLock;
import dev.payonce.gateway.infra.database.Database;
import dev.payonce.gateway.infra.database.Select;
import dev.payonce.gateway.infra.value.MerchantId;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.HandleCallback;

/** Where a merchant's settlement is worked on: off the pools that payments use, by one node at a time. */
public record SettlementLock(Database database) {
    // Planning these statements costs more than running them for a small merchant. They all go by key, so one plan
    // serves every merchant and is kept, except on Citus, whose sessions say otherwise.
    private static final String SETTINGS = """
            SELECT set_config('enable_seqscan', 'off', true), set_config('enable_bitmapscan', 'off', true),
                set_config('plan_cache_mode', replace(current_setting('plan_cache_mode'), 'auto', 'force_generic_plan'), true),
                set_config('lock_timeout', ?, true), set_config('statement_timeout', ?, true)""";

    private static final String TRY_LOCK = "SELECT pg_try_advisory_xact_lock(hashtextextended(?, 0))";

    /** One transaction, which starts with everything priced that the bills have confirmed so far. */
    public <T> T priced(MerchantId merchant, HandleCallback<T, RuntimeException> work) {
        return database.keptSession(session -> session.inTransaction(handle -> {
            handle.execute(SETTINGS, "1min", "30min");
            AdvisoryLock.take(handle, name(merchant));
            Pricing.catchUp(handle, merchant);
            return work.withHandle(handle);
        }));
    }

    /**
     * Likewise for each of several merchants, in one transaction. A merchant that is locked, is large or fails is left
     * out, with nothing done, so that it delays the others by half a second at most.
     */
    <T> Map<MerchantId, T> pricedIfQuick(List<MerchantId> merchants, BiFunction<Handle, MerchantId, T> work) {
        return database.keptSession(session -> session.inTransaction(handle -> {
            handle.execute(SETTINGS, "100ms", "500ms");
            var done = new LinkedHashMap<MerchantId, T>();
            for (MerchantId merchant : merchants) {
                handle.execute("SAVEPOINT merchant");
                try {
                    if (Select.on(handle, TRY_LOCK, name(merchant)).value(Boolean.class)) {
                        Pricing.catchUp(handle, merchant);
                        done.put(merchant, work.apply(handle, merchant));
                    }
                } catch (RuntimeException _) {
                    // A lasting cause shows again when the merchant is tried by itself.
                    handle.execute("ROLLBACK TO SAVEPOINT merchant");
                }
            }
            return done;
        }));
    }

    private static String name(MerchantId merchant) {
        return "settlement/" + merchant;
    }
}
