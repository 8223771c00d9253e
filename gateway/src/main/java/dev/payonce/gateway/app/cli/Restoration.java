package dev.payonce.gateway.app.cli;

import dev.payonce.gateway.infra.database.Schema;
import dev.payonce.gateway.infra.postgres.DataFolder;
import dev.payonce.gateway.infra.postgres.PrivatePostgres;
import dev.payonce.gateway.infra.value.ProblemCode;
import dev.payonce.gateway.operations.backup.BackupFile;
import dev.payonce.gateway.operations.backup.Backups;
import java.io.IOException;
import java.nio.file.Files;

/** Makes an installation from a backup. The key is checked before anything is made, and is kept if the data may be in. */
final class Restoration {
    private Restoration() {}

    /** Returns where the database is. */
    static String run(BackupFile backup, Settings settings, Passphrase passphrase) throws IOException {
        Logging.onlyWarnings();
        Folder folder = settings.folder();
        DatabaseUrl url = settings.database();
        if (Files.exists(folder.cluster()) || folder.isDemo()) {
            throw ProblemCode.conflict("not_empty")
                    .refuse(folder.path()
                            + " already has a database, and a restore never overwrites. Name another --data.");
        }
        MasterKey known = settings.masterKey() == null && Files.exists(folder.masterKey())
                ? MasterKey.read(folder)
                : settings.masterKey();
        byte[] key = backup.masterKey(known == null ? null : known.bytes(), passphrase.read());
        boolean newFolder = Files.notExists(folder.path());
        boolean mayBeFilled = false;
        try (var held = DataFolder.lock(folder.path())) {
            boolean newKey = known == null && Files.notExists(folder.masterKey());
            try {
                // The key comes first: with no database it is refused by serve, and taken up by another restore.
                if (newKey) {
                    MasterKey.save(folder, key);
                }
                if (url == null) {
                    PrivatePostgres.createFilled(folder.path(), empty -> {
                        new Backups(empty).fillFrom(backup);
                        Schema.of(empty).requireKnown();
                    });
                } else {
                    new Backups(url.jdbc()).fillFrom(backup);
                }
                mayBeFilled = true;
            } catch (IOException e) {
                // Another server may have committed, and only its answer been lost.
                mayBeFilled = url != null;
                throw e;
            } finally {
                if (!mayBeFilled && newKey) {
                    Files.deleteIfExists(folder.masterKey());
                }
                if (!mayBeFilled && newFolder) {
                    held.remove();
                }
            }
        }
        if (url != null) {
            Schema.of(url.jdbc()).requireKnown();
        }
        return url == null ? folder.cluster().toString() : url.toString();
    }
}
