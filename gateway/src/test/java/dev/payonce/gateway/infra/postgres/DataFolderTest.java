package dev.payonce.gateway.infra.postgres;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DataFolderTest {
    @TempDir
    Path temp;

    @Test
    void createsTheFolderForItsOwnerAlone() throws IOException {
        Path data = temp.resolve("new/data");
        DataFolder.lock(data).close();

        assertThat(Files.getPosixFilePermissions(data)).isEqualTo(PosixFilePermissions.fromString("rwx------"));
    }

    @Test
    void refusesASecondGatewayInAnyProcessUntilTheFirstLetsGo() throws IOException {
        Path data = temp.resolve("data");
        Path link = Files.createSymbolicLink(temp.resolve("link"), data);
        try (var _ = DataFolder.lock(data)) {
            assertThatThrownBy(() -> DataFolder.lock(link))
                    .hasMessageStartingWith("Another gateway is already running");
            try (var second = StandInGateway.launch(data)) {
                assertThat(second.nextLine()).startsWith("Another gateway is already running on " + data.toRealPath());
            }
        }
        DataFolder.lock(link).close();
    }

    @Test
    void saysSoWhenThePathIsAFile() throws IOException {
        Path file = Files.createFile(temp.resolve("data"));

        assertThatThrownBy(() -> DataFolder.lock(file))
                .isInstanceOf(DataFolderException.class)
                .hasMessageEndingWith(file + " is not a folder");
    }
}
