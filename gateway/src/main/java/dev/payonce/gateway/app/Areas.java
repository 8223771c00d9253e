package dev.payonce.gateway.app;

import dev.payonce.gateway.acquiring.Acquiring;
import dev.payonce.gateway.clearing.Clearing;
import dev.payonce.gateway.core.Core;
import dev.payonce.gateway.core.webhook.Targets;
import dev.payonce.gateway.infra.Infra;
import dev.payonce.gateway.operations.Operations;
import dev.payonce.gateway.operations.backup.PostRestore;
import dev.payonce.gateway.providers.Providers;
import dev.payonce.gateway.storedvalue.StoredValue;
import java.net.URI;

/** The areas of one node, each wired to those below it. Nothing here listens or claims jobs: {@link Gateway} starts that. */
public final class Areas implements AutoCloseable {
    public final Infra infra;
    public final Core core;
    public final Providers providers;
    public final Acquiring acquiring;
    public final StoredValue storedValue;
    public final Clearing clearing;
    public final Operations operations;

    /** Connects, migrates and checks the master key. {@code publicUrl} is how providers and payers reach the gateway. */
    public Areas(String jdbcUrl, byte[] masterKey, URI publicUrl, Targets webhookTargets) {
        infra = new Infra(jdbcUrl, masterKey);
        core = new Core(infra, publicUrl, webhookTargets);
        PostRestore.takeUp(infra.database, core.switches, infra.commits, infra.clock);
        providers = new Providers(infra, core);
        acquiring = new Acquiring(infra, core, providers);
        storedValue = new StoredValue(infra, core, providers, acquiring);
        clearing = new Clearing(infra, core, providers, acquiring, storedValue.bank);
        operations = new Operations(infra, core, acquiring);
    }

    @Override
    public void close() {
        infra.close();
    }
}
