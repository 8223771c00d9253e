package dev.payonce.gateway.app.cli;

import dev.payonce.gateway.core.api.Author;
import dev.payonce.gateway.core.api.Role;
import dev.payonce.gateway.core.api.User;
import dev.payonce.gateway.infra.value.Created;
import dev.payonce.gateway.infra.value.ProblemCode;
import dev.payonce.gateway.operations.staff.Users;
import java.io.IOException;
import java.time.Instant;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "user", description = "Adds the console's first admin, and lets people back in.")
final class UserCommands {
    private record Invitation(
            String name,
            Role role,
            @Nullable String temporaryPassword,
            @Nullable Instant setUpBy) {
        static Invitation of(Users.Invited invited) {
            User user = invited.user();
            return new Invitation(user.name(), user.role(), invited.password(), user.setUpBy());
        }
    }

    @Command(name = "create", description = "Adds a user, and prints a temporary password for /console.")
    void create(
            @Parameters(paramLabel = "NAME", description = "Small letters, digits and _ . @ -") String name,
            @Option(
                            names = "--role",
                            paramLabel = "ROLE",
                            required = true,
                            description = "admin, operator, finance, merchant or read_only.")
                    Role role,
            @Option(
                            names = "--merchant",
                            paramLabel = "NAME",
                            description = "Hold the user to this merchant." + MerchantCommands.WHICH)
                    @Nullable
                    String merchant,
            @Mixin Location location,
            @Mixin Output output)
            throws IOException {
        Created<Users.Invited> created = location.orDemo().open(areas -> {
            Long id = merchant == null
                    ? null
                    : Installation.merchant(areas, merchant).id().value();
            return areas.operations.staff.users.create(Author.systemUser(null), name, new Users.Access(role, id, true));
        });
        if (created.replayed()) {
            throw ProblemCode.conflict("name_taken")
                    .refuse("There is already a user called " + name + ". See: user reset.");
        }
        output.one(Invitation.of(created.resource()));
    }

    @Command(
            name = "reset",
            description =
                    "Signs a user out, forgets their password and authenticator, and prints a temporary password.")
    void reset(@Parameters(paramLabel = "NAME") String name, @Mixin Location location, @Mixin Output output)
            throws IOException {
        output.one(Invitation.of(
                location.orDemo().open(areas -> areas.operations.staff.users.reset(Author.systemUser(null), name))));
    }
}
