package dev.payonce.gateway.app.cli;

import static java.util.Objects.requireNonNullElseGet;

import dev.payonce.gateway.app.Areas;
import dev.payonce.gateway.core.api.Author;
import dev.payonce.gateway.core.change.Changes;
import dev.payonce.gateway.core.change.Rule;
import dev.payonce.gateway.core.webhook.Targets;
import dev.payonce.gateway.infra.database.KeyRotation;
import dev.payonce.gateway.infra.database.Unmigrated;
import dev.payonce.gateway.infra.database.Vault;
import dev.payonce.gateway.infra.value.Refusal;
import java.io.IOException;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * Replaces an installation's master key. Both keys are on disk before the database commits, and {@code master.key}
 * changes last, so whichever key the database has after a crash is at hand.
 */
record MasterKeyRotation(Settings settings, DatabaseUrl url) {
    private static final Rule RULE = Rule.of(null, "master_key");

    /** {@code replayed} if an earlier run had already given the database this key. */
    record Rotated(String keyId, Instant rotatedAt, long valuesResealed, boolean replayed) {}

    /** {@code chosen} is a key that the operator already has on disk. */
    Rotated run(Author author, @Nullable MasterKey chosen) throws IOException {
        Folder folder = settings.folder();
        MasterKey setting = settings.masterKey();
        if (setting != null && chosen == null) {
            throw Refusal.invalid(
                    "--new-key-file",
                    "is needed, since master_key is a setting. Make the file with: openssl rand -base64 32");
        }
        boolean finished = setting == null && MasterKey.finishRotation(folder, url);
        if (chosen == null && finished) {
            return repeat(MasterKey.read(folder));
        }
        if (chosen != null && Unmigrated.ask(url.jdbc(), chosen.vault()::owns)) {
            return repeat(chosen);
        }
        MasterKey present = setting == null ? MasterKey.of(folder, url) : setting;
        return rotate(author, present, requireNonNullElseGet(chosen, MasterKey::random));
    }

    /** For a key that the database already has. It also brings another node's folder up to date. */
    private Rotated repeat(MasterKey chosen) throws IOException {
        Instant at = rotatedAt();
        if (settings.masterKey() == null) {
            chosen.write(settings.folder(), settings.folder().masterKey());
        }
        return new Rotated(chosen.vault().id(), at, 0, true);
    }

    private Instant rotatedAt() {
        return Unmigrated.ask(url.jdbc(), KeyRotation::latest)
                .orElseThrow(() ->
                        Refusal.invalid("The new key", "is the one that this database has always had. Make another"));
    }

    private Rotated rotate(Author author, MasterKey present, MasterKey next) throws IOException {
        Folder folder = settings.folder();
        boolean inFolder = settings.masterKey() == null;
        Vault from = present.vault();
        Vault to = next.vault();
        Changes changes = upToDate(present);
        return KeyRotation.alone(url.jdbc(), database -> {
            database.requirePossible(from, to);
            if (inFolder) {
                // A standby or an archive that is behind this commit still needs the old key.
                present.write(folder, folder.retiredMasterKey(from.id()));
                next.write(folder, folder.nextMasterKey());
            }
            long values = database.replace(
                    from,
                    to,
                    transaction -> changes.apply(transaction, author, RULE, edit -> {
                        edit.record(from.id(), to.id());
                        return to;
                    }));
            if (inFolder) {
                folder.rename(folder.nextMasterKey(), folder.masterKey());
            }
            return new Rotated(to.id(), rotatedAt(), values, false);
        });
    }

    /** Starts and stops as a node would. What it returns is used only on the rotation's own connection. */
    private Changes upToDate(MasterKey present) {
        try (Areas areas =
                present.unlock(url, settings.publicUrl(settings.port()), new Targets(settings.webhookNetworks()))) {
            return areas.core.changes;
        }
    }
}
