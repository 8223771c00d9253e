package dev.payonce.gateway.core.change;

import static dev.payonce.gateway.support.Shop.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.payonce.gateway.app.Areas;
import dev.payonce.gateway.infra.database.Vault;
import dev.payonce.gateway.infra.value.MerchantId;
import dev.payonce.gateway.operations.audit.Audit;
import dev.payonce.gateway.operations.audit.Damage;
import dev.payonce.gateway.support.Http;
import dev.payonce.gateway.support.MovableStage;
import dev.payonce.gateway.support.OnCall;
import dev.payonce.gateway.support.Shop;
import dev.payonce.gateway.support.Stage;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.temporal.ChronoUnit;
import java.util.List;
import org.flywaydb.core.Flyway;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.Jdbi;
import org.junit.jupiter.api.Test;

/** Rules as schema V15 stored them: a webhook URL in the clear, and a temporary value that was overwritten. */
class RulesOfV15Test {
    private static final String ENDPOINT = """
            {"id":"ep_1","url":"%s","secret":"%s","old_secret":null,"old_expires_at":null,"created_at":"2027-01-01T00:00:00Z"}""";
    private static final String URL = "https://shop.example/hook/token-7Q";
    private static final MerchantId MERCHANT = new MerchantId(1);

    private final String jdbcUrl = Stage.emptyDatabase();
    private final Vault vault = Vault.of(Stage.masterKey());
    private final Instant until = Instant.now().plus(Duration.ofDays(30)).truncatedTo(ChronoUnit.SECONDS);

    @Test
    void urlsAreSealedAndMaskedAndEveryChangeCanStillBeReverted() {
        Flyway.configure()
                .dataSource(jdbcUrl, null, null)
                .locations("classpath:db")
                .target("15")
                .load()
                .migrate();
        List<ChangeEntry> before = Jdbi.create(jdbcUrl).inTransaction(this::fill);

        try (var stage = new MovableStage(jdbcUrl)) {
            Areas areas = stage.first.areas();
            Http admin = OnCall.adminAt(stage.first);
            assertThat(admin.get("/v1/admin/changes").text())
                    .contains("https://shop.example/****", "redaction")
                    .doesNotContain("-7Q");
            assertThat(before)
                    .allMatch(entry -> areas.core.changes.get(entry.id()).hash().equals(entry.hash()));
            assertThat(areas.core.endpoints.get(MERCHANT, "ep_1").url()).hasToString(URL);

            areas.core.changes.revert(Shop.AUTHOR, before.getFirst().id());
            assertThat(areas.core.endpoints.get(MERCHANT, "ep_1").secret()).isEqualTo("whsec_old");
            ChangeEntry undo = areas.core
                    .changes
                    .revert(Shop.AUTHOR, before.getLast().id())
                    .resource();
            assertThat(undo.revertAt()).isEqualTo(until);
            stage.jump(Duration.between(stage.now(), until).plusSeconds(1));
            eventually(() -> assertThat(
                            admin.get("/v1/admin/switches/quote_seconds").get("value"))
                    .isEqualTo("100"));

            assertThat(new Audit(areas.infra.database).run())
                    .filteredOn(finding -> !finding.holds())
                    .isEmpty();
            Damage.isFound(jdbcUrl, "the one before it", "UPDATE rule_change SET reason = 'other' WHERE id = 1");
            Damage.isFound(jdbcUrl, "in the clear", "UPDATE webhook_endpoint SET url = 'x', sealed_url = NULL");
            assertThatThrownBy(
                            () -> Jdbi.create(jdbcUrl).useHandle(handle -> handle.execute("DELETE FROM rule_change")))
                    .hasMessageContaining("append-only");
        }
    }

    private List<ChangeEntry> fill(Handle handle) {
        handle.execute("INSERT INTO installation (master_key_proof) VALUES (?)", vault.fingerprint("master key"));
        handle.execute("INSERT INTO merchant (name) VALUES ('shop')");
        handle.execute(
                "INSERT INTO webhook_endpoint VALUES (1, 'ep_1', ?, ?, NULL, NULL, now())",
                URL,
                vault.seal("whsec_new", "ep_1"));
        handle.execute("INSERT INTO switch VALUES (0, 'quote_seconds', '900')");
        Rule endpoint = Rule.of(MERCHANT, "webhook_endpoint", "ep_1");
        Rule quotes = Rule.of(null, "quote_seconds");
        InstantSource clock = InstantSource.tick(InstantSource.system(), Duration.ofMillis(1));
        List<ChangeEntry> entries = List.of(
                ChangeLog.append(
                        handle,
                        Shop.AUTHOR,
                        endpoint,
                        ENDPOINT.formatted(URL, "****1"),
                        ENDPOINT.formatted(URL, "****2"),
                        clock),
                ChangeLog.append(handle, Shop.AUTHOR.until(until), quotes, "100", "200", clock),
                ChangeLog.append(handle, Shop.AUTHOR, quotes, "200", "900", clock));
        leave(handle, entries.getFirst(), ENDPOINT.formatted(URL, "whsec_old"));
        leave(handle, entries.getLast(), "200");
        return entries;
    }

    private void leave(Handle handle, ChangeEntry latest, String previous) {
        Rule rule = latest.subject();
        handle.execute(
                "INSERT INTO rule_state VALUES (?, ?, ?, ?)",
                rule.owner().value(),
                rule.name(),
                latest.id(),
                vault.seal(previous, rule.toString()));
    }
}
