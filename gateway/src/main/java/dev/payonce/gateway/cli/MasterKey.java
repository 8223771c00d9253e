package dev.payonce.gateway.cli;

import dev.payonce.gateway.database.Vault;
import dev.payonce.gateway.value.Refusal;
import java.io.IOException;
import java.nio.file.Files;
import java.security.SecureRandom;
import java.util.Base64;

/** The key that the database's secrets are encrypted with. */
final class MasterKey {
    private MasterKey() {}

    static byte[] of(Folder folder) throws IOException {
        if (Files.notExists(folder.masterKey())) {
            byte[] key = new byte[Vault.KEY_BYTES];
            new SecureRandom().nextBytes(key);
            folder.write(folder.masterKey(), Base64.getEncoder().encodeToString(key));
        }
        try {
            return Base64.getDecoder()
                    .decode(Files.readString(folder.masterKey()).strip());
        } catch (IllegalArgumentException _) {
            throw Refusal.invalid(folder.masterKey().toString(), "is not Base64");
        }
    }
}
