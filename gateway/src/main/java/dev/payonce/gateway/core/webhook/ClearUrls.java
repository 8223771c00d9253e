package dev.payonce.gateway.core.webhook;

import dev.payonce.gateway.core.api.Author;
import dev.payonce.gateway.core.change.Changes;
import dev.payonce.gateway.infra.database.Database;
import dev.payonce.gateway.infra.database.Row;
import dev.payonce.gateway.infra.database.Select;
import dev.payonce.gateway.infra.database.Vault;
import dev.payonce.gateway.infra.outbound.SecretUrl;
import dev.payonce.gateway.infra.value.Json;
import dev.payonce.gateway.infra.value.MerchantId;
import java.net.URI;
import org.jdbi.v3.core.Handle;
import tools.jackson.databind.node.ObjectNode;

/** The endpoints' URLs as schema V15 stored them. A migration has no master key, so it leaves them to this. */
final class ClearUrls {
    private static final Author AUTHOR = Author.of("upgrade", "Masking the webhook URLs in earlier entries.");

    private ClearUrls() {}

    /** Seals them in their table and masks them in the record of changes. Of all the processes that start, one does. */
    static void seal(Database database, Changes changes, Vault vault) {
        if (!database.select("SELECT clear_webhook_urls FROM installation").value(Boolean.class)) {
            return;
        }
        database.longTransaction(handle -> {
            if (handle.execute("UPDATE installation SET clear_webhook_urls = false WHERE clear_webhook_urls") > 0) {
                sealTable(handle, vault);
                changes.redact(handle, AUTHOR, Endpoints.RULE, json -> masked(json, changes));
            }
            return true;
        });
    }

    private static void sealTable(Handle handle, Vault vault) {
        record Clear(MerchantId merchant, String id, String url) {}
        Select.on(handle, "SELECT * FROM webhook_endpoint WHERE url IS NOT NULL")
                .list(Row.into(Clear.class))
                .forEach(each -> handle.execute(
                        "UPDATE webhook_endpoint SET url = NULL, sealed_url = ? WHERE merchant_id = ? AND id = ?",
                        vault.seal(each.url(), each.id()),
                        each.merchant().value(),
                        each.id()));
    }

    private static String masked(String json, Changes changes) {
        if (Json.MAPPER.readTree(json) instanceof ObjectNode endpoint) {
            var url = new SecretUrl(URI.create(endpoint.required("url").asString()));
            return endpoint.put("url", url.masked(changes::mask).toString()).toString();
        }
        return json;
    }
}
