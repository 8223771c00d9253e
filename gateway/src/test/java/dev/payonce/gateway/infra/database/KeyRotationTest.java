package dev.payonce.gateway.infra.database;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import dev.payonce.gateway.operations.backup.Backups;
import dev.payonce.gateway.support.Stage;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class KeyRotationTest {
    private static final List<String> SEALERS = List.of("""
            Agreements ApiKeys ApprovalTable CertifyingKeys Changes Changes Channels ClearUrls Destinations Endpoints \
            Endpoints Endpoints Endpoints Finding Manifest PayoutTable SealedColumn SignIn SigningKey Vault VoucherTable""".split(" ", -1));

    @Test
    void nothingIsSealedAnywhereElse() {
        var calls = new ClassFileImporter()
                .withImportOption(new ImportOption.DoNotIncludeTests())
                .importPackages("dev.payonce.gateway")
                .get(Vault.class)
                .getMethod("seal", String.class, String.class)
                .getAccessesToSelf();

        assertThat(calls)
                .map(call -> call.getOriginOwner().getSimpleName())
                .as("Each call of Vault.seal. For a new one, list where its value is stored in SealedColumn.ALL,"
                        + " have MasterKeyTest store such a value, and then name the caller here")
                .containsExactlyInAnyOrderElementsOf(SEALERS);
    }

    @Test
    void nobodyElseConnectsDuringARotationAndAProcessThatMissedOneNeverDoesAgain(@TempDir Path folder)
            throws IOException {
        String url = Stage.newDatabase();
        try (Database missed = Database.open(url)) {
            Vault old = Vault.open(missed, Stage.masterKey());
            // As a rotation would while this process was cut off.
            missed.with(handle -> handle.inTransaction(transaction -> {
                old.retireFor(transaction, Vault.of(new byte[Vault.KEY_BYTES]));
                return true;
            }));

            assertThatThrownBy(() -> missed.longSession(_ -> true)).hasMessageContaining("has been replaced");
        }
        KeyRotation.alone(url, _ -> {
            assertThatThrownBy(() -> new Backups(url).write(folder.resolve("backup"), new byte[Vault.KEY_BYTES], null))
                    .hasMessageContaining("is being replaced");
            return assertThatThrownBy(() -> {
                        try (Database late = Database.open(url)) {
                            late.longSession(_ -> true);
                        }
                    })
                    .hasMessageContaining("is being replaced");
        });
    }
}
