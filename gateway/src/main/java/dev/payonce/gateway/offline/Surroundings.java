package dev.payonce.gateway.offline;

import dev.payonce.gateway.account.AccountTable;
import dev.payonce.gateway.change.Changes;
import dev.payonce.gateway.change.Switches;
import dev.payonce.gateway.database.Commits;
import dev.payonce.gateway.database.Database;
import dev.payonce.gateway.database.Vault;
import dev.payonce.gateway.provider.Channels;
import dev.payonce.gateway.value.MerchantId;
import dev.payonce.gateway.webhook.Webhooks;
import dev.payonce.gateway.work.DueWork;
import java.time.InstantSource;

/** The parts of the gateway that every part of this feature works with. */
public record Surroundings(
        Database database,
        Commits commits,
        Vault vault,
        AccountTable accounts,
        Channels channels,
        Webhooks webhooks,
        Changes changes,
        Switches switches,
        DueWork work,
        InstantSource clock) {
    Terms terms(MerchantId merchant) {
        return switches.get(Terms.SWITCH, merchant);
    }
}
