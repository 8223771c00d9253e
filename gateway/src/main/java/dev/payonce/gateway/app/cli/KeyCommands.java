package dev.payonce.gateway.app.cli;

import static java.util.stream.Collectors.toMap;

import dev.payonce.gateway.app.Areas;
import dev.payonce.gateway.core.api.Author;
import dev.payonce.gateway.core.api.Scope;
import dev.payonce.gateway.core.merchant.ApiKeys;
import dev.payonce.gateway.core.merchant.KeyView;
import dev.payonce.gateway.core.merchant.Merchants.Merchant;
import dev.payonce.gateway.infra.value.MerchantId;
import dev.payonce.gateway.infra.value.Refusal;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "key", description = "Creates, lists, rotates and revokes API keys.")
final class KeyCommands {
    private static final int MAX_LISTED = 100_000;
    private static final String ID = "The key's id, as in key list.";

    private record Listed(
            String id,
            @Nullable String merchant,
            @Nullable String merchantNo,
            String label,
            List<Scope> scopes,
            boolean signed,
            KeyView.Status status,
            @Nullable Instant expiresAt) {}

    private record Revoked(String id, KeyView.Status status) {}

    /** What a new key is for. */
    static final class Purpose {
        @Option(names = "--merchant", paramLabel = "NAME", description = "Whose key it is." + MerchantCommands.WHICH)
        private @Nullable String merchant;

        @Option(names = "--admin", description = "An operator's key, which belongs to no merchant.")
        private boolean admin;

        @Option(
                names = "--scope",
                split = ",",
                paramLabel = "SCOPE",
                description =
                        "Any of pay, refund, read, manage, reconcile and stored_value. Default: the first four. A till needs only pay. "
                                + "With --admin, metrics makes a key for Prometheus.")
        private @Nullable Set<Scope> scopes;

        @Option(names = "--signed", description = "Require a signature on every request.")
        private boolean signed;

        @Option(names = "--label", paramLabel = "TEXT", description = "A reminder of where the key is used.")
        private String label = "";

        private void check() {
            if (admin == (merchant != null)) {
                throw Refusal.invalid("--merchant NAME", "or --admin is needed, and not both");
            }
            if (!label.matches("\\P{C}{0,64}")) {
                throw Refusal.invalid("--label", "must be at most 64 printable characters");
            }
        }

        private ApiKeys.Issued issue(Author author, Areas areas) {
            MerchantId owner = merchant == null
                    ? null
                    : Installation.merchant(areas, merchant).id();
            Set<Scope> usual = admin ? Set.of(Scope.ADMIN) : Scope.MERCHANT;
            return areas.core.keys.create(author, owner, label, scopes == null ? usual : scopes, signed);
        }
    }

    @Command(name = "create", description = "Creates a key. Its secret is shown this once.")
    void create(@Mixin Purpose purpose, @Mixin Why why, @Mixin Location location, @Mixin Output output)
            throws IOException {
        purpose.check();
        Location.Work<ApiKeys.Issued> issue = areas -> purpose.issue(why.author(), areas);
        output.one(purpose.admin ? location.openOrCreate(issue) : location.open(issue));
    }

    @Command(name = "list", description = "Lists the keys, without their secrets.")
    void list(@Mixin Location location, @Mixin Output output) throws IOException {
        output.many(location.orDemo().open(areas -> {
            Map<Long, Merchant> owners = areas.core.merchants.list().stream()
                    .collect(toMap(merchant -> merchant.id().value(), merchant -> merchant));
            return areas.core
                    .keys
                    .list(null, null, MAX_LISTED)
                    .map(key -> listed(key, owners.get(key.merchant())))
                    .data();
        }));
    }

    @Command(
            name = "rotate",
            description = "Creates a key just like this one, with the same expiry, and sets this one to expire.")
    void rotate(
            @Parameters(paramLabel = "ID", description = ID) String id,
            @Option(
                            names = "--overlap",
                            paramLabel = "TIME",
                            defaultValue = "24h",
                            description = "How long the old key still works, such as 0, 30m or 7d. Default: 24h.")
                    Duration overlap,
            @Mixin Why why,
            @Mixin Location location,
            @Mixin Output output)
            throws IOException {
        output.one(location.open(areas -> areas.core.keys.rotate(why.author(), id, overlap)));
    }

    @Command(name = "revoke", description = "Ends a key at once, on every node.")
    void revoke(
            @Parameters(paramLabel = "ID", description = ID) String id,
            @Mixin Why why,
            @Mixin Location location,
            @Mixin Output output)
            throws IOException {
        KeyView key = location.open(areas -> areas.core.keys.revoke(why.author(), id));
        output.one(new Revoked(id, key.status()));
    }

    private static Listed listed(KeyView key, @Nullable Merchant owner) {
        return new Listed(
                key.id(),
                owner == null ? null : owner.name(),
                owner == null ? null : owner.merchantNo(),
                key.label(),
                key.scopes(),
                key.signed(),
                key.status(),
                key.expiresAt());
    }
}
