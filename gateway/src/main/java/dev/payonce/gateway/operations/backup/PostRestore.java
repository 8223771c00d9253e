package dev.payonce.gateway.operations.backup;

import dev.payonce.gateway.core.alert.Alert;
import dev.payonce.gateway.core.alert.Alerts;
import dev.payonce.gateway.core.api.Author;
import dev.payonce.gateway.core.change.SwitchView;
import dev.payonce.gateway.core.change.Switches;
import dev.payonce.gateway.core.degradation.RestoreHold;
import dev.payonce.gateway.infra.database.Change;
import dev.payonce.gateway.infra.database.Commits;
import dev.payonce.gateway.infra.database.Database;
import dev.payonce.gateway.infra.value.MerchantId;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Optional;

/** Makes a restored database safe to run. Every process does this before anything else, and one of them finds work. */
public final class PostRestore {
    // The ids given out since the backup are unknown. The gap grows with time, so two restores of one backup do not
    // give out the same ones either, and is capped, since a pay code holds an account's serial in nine digits.
    private static final String SKIP_IDS = """
            SELECT count(setval(format('%I.%I', schemaname, sequencename), coalesce(last_value, 0)
                + 1000000 + least(10 * greatest(extract(epoch FROM now() - ?::timestamptz), 0), 50000000)::bigint))
            FROM pg_sequences WHERE schemaname = current_schema()""";

    private PostRestore() {}

    /** The statement that marks a database as restored. It belongs in the transaction that fills it. */
    static String mark(Instant takenAt) {
        return "INSERT INTO restore (taken_at) VALUES ('" + takenAt + "');";
    }

    /** Every step is safe to take twice, and the mark is cleared last. */
    public static void takeUp(Database database, Switches switches, Commits commits, InstantSource clock) {
        switches.define(RestoreHold.SWITCH);
        database.select("SELECT min(taken_at) AS taken_at FROM restore WHERE held_at IS NULL")
                .one(row -> Optional.ofNullable(row.timeOrNull("taken_at")))
                .ifPresent(takenAt -> {
                    hold(switches, takenAt);
                    alert(commits, takenAt, clock.instant());
                    database.longTransaction(handle -> {
                        if (handle.execute("UPDATE restore SET held_at = now() WHERE held_at IS NULL") > 0) {
                            handle.select(SKIP_IDS, takenAt).mapTo(Long.class).one();
                            // Someone may have signed out since.
                            handle.execute("DELETE FROM staff_session");
                        }
                        return true;
                    });
                });
        // Another node may have set the switch since it was defined.
        switches.refresh();
    }

    private static void hold(Switches switches, Instant takenAt) {
        var author = Author.of("restore", "The database was restored to " + takenAt + ".");
        switches.set(author, RestoreHold.SWITCH, null, true);
        // A merchant that was released after an earlier restore is not released from this one.
        for (SwitchView own : switches.all()) {
            if (own.name().equals(RestoreHold.SWITCH.name()) && own.merchant() != null) {
                switches.set(author, RestoreHold.SWITCH, new MerchantId(own.merchant()), null);
            }
        }
    }

    private static void alert(Commits commits, Instant takenAt, Instant now) {
        String detail =
                "Everything after %s is forgotten. Outgoing money is held until a person turns off the switch %s."
                        .formatted(takenAt, RestoreHold.SWITCH.name());
        var change = new Change();
        Alerts.raise(change, new Alert(MerchantId.INSTALLATION, Alert.Kind.RESTORED, takenAt.toString(), detail, now));
        commits.commit(change);
    }
}
