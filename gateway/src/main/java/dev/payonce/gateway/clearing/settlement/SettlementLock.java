package dev.payonce.gateway.clearing.settlement;

import dev.payonce.gateway.infra.database.Database;
import dev.payonce.gateway.infra.value.MerchantId;
import java.util.List;
import java.util.function.BiFunction;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.HandleCallback;

/** Where a merchant's settlement is worked on: off the pools that payments use, by one node at a time. */
public record SettlementLock(Database database) {
    // Planning these statements costs more than running them for a small merchant. They all go by key, so one plan
    // serves every merchant and is kept, except on Citus, whose sessions say otherwise.
    private static final String OPEN = """
            SELECT (SELECT count(pg_advisory_xact_lock(hashtextextended('settlement/' || id, 0))) FROM unnest(?) id),
                set_config('enable_seqscan', 'off', true), set_config('enable_bitmapscan', 'off', true),
                set_config('plan_cache_mode', replace(current_setting('plan_cache_mode'), 'auto', 'force_generic_plan'), true)""";

    /** One transaction, which starts with everything priced that the bills have confirmed so far. */
    public <T> T priced(MerchantId merchant, HandleCallback<T, RuntimeException> work) {
        return priced(List.of(merchant), (handle, _) -> work.withHandle(handle)).getFirst();
    }

    /** Likewise for each of several merchants, in one transaction. They must be in the order of their ids. */
    <T> List<T> priced(List<MerchantId> merchants, BiFunction<Handle, MerchantId, T> work) {
        return database.keptSession(session -> session.inTransaction(handle -> {
            handle.execute(OPEN, MerchantId.values(merchants));
            return merchants.stream()
                    .map(merchant -> {
                        Pricing.catchUp(handle, merchant);
                        return work.apply(handle, merchant);
                    })
                    .toList();
        }));
    }
}
