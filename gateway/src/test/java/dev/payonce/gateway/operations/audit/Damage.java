package dev.payonce.gateway.operations.audit;

import static org.assertj.core.api.Assertions.assertThat;

import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.Jdbi;

/** Shows that a check can fail: a true history is damaged inside a transaction that is rolled back. */
public final class Damage {
    /** Lets the rest of a transaction change what is append-only, on Citus's workers too. */
    public static final String UNGUARDED =
            "SET LOCAL citus.propagate_set_commands = 'local'; SET LOCAL session_replication_role = replica;";

    private Damage() {}

    /** {@code check} is a part of the check's name. It must hold before {@code sql}, and be broken after it. */
    public static void isFound(String jdbcUrl, String check, String sql) {
        try (Handle handle = Jdbi.open(jdbcUrl)) {
            handle.begin();
            assertThat(Audit.run(handle, name -> name.contains(check)))
                    .isNotEmpty()
                    .allMatch(Audit.Finding::holds);

            handle.execute(UNGUARDED + sql);

            assertThat(Audit.run(handle, name -> name.contains(check)))
                    .anyMatch(finding -> !finding.holds() && !finding.examples().isEmpty());
            handle.rollback();
        }
    }
}
