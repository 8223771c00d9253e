package dev.payonce.gateway.storedvalue.offline;

import dev.payonce.gateway.core.change.Changes;
import dev.payonce.gateway.core.change.Switches;
import dev.payonce.gateway.core.webhook.Webhooks;
import dev.payonce.gateway.infra.database.Commits;
import dev.payonce.gateway.infra.database.Database;
import dev.payonce.gateway.infra.database.Vault;
import dev.payonce.gateway.infra.job.JobQueue;
import dev.payonce.gateway.infra.value.MerchantId;
import dev.payonce.gateway.providers.channel.Channels;
import dev.payonce.gateway.storedvalue.account.AccountTable;
import java.time.InstantSource;

/** The parts of the gateway that every part of this feature works with. */
public record Dependencies(
        Database database,
        Commits commits,
        Vault vault,
        AccountTable accounts,
        Channels channels,
        Webhooks webhooks,
        Changes changes,
        Switches switches,
        JobQueue jobs,
        InstantSource clock) {
    OfflineTerms terms(MerchantId merchant) {
        return switches.get(OfflineTerms.SWITCH, merchant);
    }
}
