package dev.payonce.gateway.operations.staff;

import dev.payonce.gateway.core.change.Changes;
import dev.payonce.gateway.core.change.Switch;
import dev.payonce.gateway.core.change.Switches;
import dev.payonce.gateway.infra.database.Database;
import dev.payonce.gateway.infra.database.DatabaseClock;
import dev.payonce.gateway.infra.database.Vault;

/** This package, wired. */
public final class Staff {
    private static final long NO_LIMIT = 1_000_000_000_000L;

    public static final Switch<Long> APPROVAL_THRESHOLD = Switch.whole(
                    "approval_threshold",
                    100_000,
                    0,
                    NO_LIMIT,
                    "The most that a user moves at once without a second person, in minor units.")
            .forEachMerchant()
            .limitingUsers();
    public static final Switch<Long> APPROVAL_DAILY_TOTAL = Switch.whole(
                    "approval_daily_total",
                    1_000_000,
                    0,
                    NO_LIMIT,
                    "The most that a user moves in 24 hours without a second person, in minor units.")
            .limitingUsers();

    public final Users users;
    public final Sessions sessions;
    public final SignIn signIn;
    public final Approvals approvals;

    public Staff(Database database, Vault vault, Changes changes, Switches switches, DatabaseClock clock) {
        switches.define(APPROVAL_THRESHOLD);
        switches.define(APPROVAL_DAILY_TOTAL);
        users = new Users(database, changes, clock);
        sessions = new Sessions(database, vault, clock);
        signIn = new SignIn(database, vault, sessions, clock);
        approvals = new Approvals(database, users, vault, switches, clock);
    }
}
