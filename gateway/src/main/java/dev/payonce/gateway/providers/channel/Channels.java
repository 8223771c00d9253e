package dev.payonce.gateway.providers.channel;

import static java.util.Objects.requireNonNullElse;

import dev.payonce.gateway.core.alert.Alert;
import dev.payonce.gateway.core.api.Author;
import dev.payonce.gateway.core.change.Changes;
import dev.payonce.gateway.core.change.Rule;
import dev.payonce.gateway.core.provider.Provider;
import dev.payonce.gateway.infra.database.Broadcasts;
import dev.payonce.gateway.infra.database.Cache;
import dev.payonce.gateway.infra.database.Database;
import dev.payonce.gateway.infra.database.Row;
import dev.payonce.gateway.infra.database.Vault;
import dev.payonce.gateway.infra.outbound.Outbound;
import dev.payonce.gateway.infra.value.Created;
import dev.payonce.gateway.infra.value.Json;
import dev.payonce.gateway.infra.value.MerchantId;
import dev.payonce.gateway.infra.value.ProblemCode;
import dev.payonce.gateway.infra.value.Refusal;
import dev.payonce.gateway.providers.connector.Connector;
import dev.payonce.gateway.providers.connector.ConnectorConfig;
import dev.payonce.gateway.providers.connector.OutsideProvider;
import dev.payonce.gateway.providers.connector.Protocol;
import java.net.URI;
import java.sql.SQLException;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Currency;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/** The merchants' channels, stored with their credentials sealed and kept ready in memory. */
public final class Channels {
    private static final Pattern NAME = Pattern.compile(ChannelId.NAME);
    private static final Pattern LOOPBACK = Pattern.compile("localhost|127(\\.[0-9]+){3}|\\[::1]");

    private final Map<Provider, Protocol> protocols = new HashMap<>();
    private final Cache<List<Channel>> cache;
    private final Database database;
    private final Changes changes;
    private final Vault vault;
    private final Outbound outbound;
    private final URI publicUrl;
    private final InstantSource clock;

    public Channels(
            Database database,
            Broadcasts broadcasts,
            Changes changes,
            Vault vault,
            Outbound outbound,
            URI publicUrl,
            InstantSource clock) {
        for (Provider provider : Provider.all()) {
            if (provider instanceof OutsideProvider outside) {
                offer(outside.protocol());
            }
        }
        this.database = database;
        this.changes = changes;
        this.vault = vault;
        this.outbound = outbound;
        this.publicUrl = publicUrl;
        this.clock = clock;
        cache = new Cache<>(
                database,
                broadcasts,
                "channels",
                (key, earlier) -> load(new MerchantId(Long.parseLong(key)), requireNonNullElse(earlier, List.of())));
        changes.restorableWithoutApproval(ChannelId.RULE, ChannelSpec.class, this::restore);
    }

    /** Adds an in-house provider, before any of its channels is read. */
    public void offer(Protocol protocol) {
        protocols.put(protocol.provider(), protocol);
    }

    /** The merchant's channels, each provider's primary before its standbys. */
    public List<Channel> of(MerchantId merchant) {
        return requireNonNullElse(cache.get(merchant.toString()), List.of());
    }

    /** Those that are {@code wanted}. If none is, one that another node added only a moment ago is still found. */
    List<Channel> of(MerchantId merchant, Predicate<Channel> wanted) {
        List<Channel> all =
                cache.get(merchant.toString(), known -> known.stream().anyMatch(wanted));
        return all == null ? List.of() : all.stream().filter(wanted).toList();
    }

    public Optional<Channel> find(MerchantId merchant, long id) {
        return first(merchant, channel -> channel.route().channel() == id);
    }

    public Channel get(ChannelId id) {
        return first(id.merchant(), channel -> id.names(channel.spec())).orElseThrow(id::notFound);
    }

    /** An in-house provider has one channel for each currency, which is its name. */
    Optional<Channel> findInHouse(MerchantId merchant, Provider provider, Currency currency) {
        return first(
                merchant,
                channel -> channel.route().provider().equals(provider)
                        && channel.spec().name().equals(currency.getCurrencyCode()));
    }

    private Optional<Channel> first(MerchantId merchant, Predicate<Channel> wanted) {
        return of(merchant, wanted).stream().findFirst();
    }

    /** An in-house provider needs no set-up: its channel is added when it is first wanted. */
    public Channel openInHouse(MerchantId merchant, Provider provider, Currency currency) {
        return findInHouse(merchant, provider, currency)
                .orElseGet(() -> put(
                        Author.of(provider.name(), "First use of the currency."),
                        new ChannelId(merchant, provider, currency.getCurrencyCode()),
                        ChannelPatch.enabled(true)));
    }

    /** The enabled channels that this node has found unhealthy. Asking probes them, so one that nobody uses still heals. */
    public List<Alert> unhealthy(Instant now) {
        var alerts = new ArrayList<Alert>();
        cache.loaded()
                .forEach((merchant, channels) -> channels.stream()
                        .filter(channel -> channel.spec().enabled() && !channel.healthy())
                        .forEach(channel -> alerts.add(new Alert(
                                new MerchantId(Long.parseLong(merchant)),
                                Alert.Kind.CHANNEL_UNHEALTHY,
                                channel.spec().toString(),
                                "Its calls are failing or being rejected. Check the channel to see why.",
                                now))));
        return alerts;
    }

    public Protocol protocol(Provider provider) {
        Protocol protocol = protocols.get(provider);
        if (protocol == null) {
            throw Refusal.invalid("provider", provider.name() + " is not supported");
        }
        return protocol;
    }

    /** Refuses to serve with stored timeouts that do not nest, as after an upgrade that has changed a default. */
    public void checkTimeouts() {
        database.snapshot(handle -> handle.select("SELECT merchant_id, provider, name, tuning FROM channel ORDER BY id")
                .map(Row.mapper(this::storedTuning))
                .list());
    }

    private Tuning storedTuning(Row row) throws SQLException {
        try {
            return Tuning.of(protocol(Provider.named(row.text("provider"))), row.strings("tuning"));
        } catch (Refusal e) {
            String channel =
                    "Channel %s/%s of merchant %s: ".formatted(row.text("provider"), row.text("name"), row.merchant());
            throw ProblemCode.INVALID_FIELD.refuse(channel + e.getMessage() + ". Correct it with channel add --tune.");
        }
    }

    /** Adds the channel, or finds that an earlier call with the same terms did. */
    public Created<Channel> create(Author author, ChannelId id, ChannelPatch patch) {
        ChannelSpec wanted = patch.applyTo(id.blank());
        return edit(author, id, null, stored -> {
            if (stored.isPresent() && !stored.get().equals(wanted.at(url(wanted)))) {
                throw ProblemCode.TERMS_DIFFER.refuse("name", "Channel " + wanted + " exists, with other settings.");
            }
            return wanted;
        });
    }

    public Channel change(Author author, ChannelId id, ChannelPatch patch) {
        return edit(author, id, patch, stored -> patch.applyTo(stored.orElseThrow(id::notFound)))
                .resource();
    }

    /** Adds the channel, or changes the one that there is. */
    public Channel put(Author author, ChannelId id, ChannelPatch patch) {
        return edit(author, id, patch, stored -> patch.applyTo(stored.orElseGet(id::blank)))
                .resource();
    }

    /** Adds the channel, or replaces all the settings of the one of that provider and name. */
    public Channel put(Author author, MerchantId merchant, ChannelSpec spec) {
        return edit(author, new ChannelId(merchant, spec.provider(), spec.name()), null, _ -> spec)
                .resource();
    }

    /** Old payments may lead through a channel, so taking back its addition only disables it. */
    private void restore(Author author, Rule rule, @Nullable ChannelSpec spec) {
        var _ = spec == null
                ? change(author, ChannelId.of(rule), ChannelPatch.enabled(false))
                : put(author, rule.owner(), spec);
    }

    /** {@code patch} is null if the change states every setting. */
    private Created<Channel> edit(
            Author author,
            ChannelId id,
            @Nullable ChannelPatch patch,
            Function<Optional<ChannelSpec>, ChannelSpec> change) {
        MerchantId merchant = id.merchant();
        boolean existed = cache.update(
                merchant.toString(),
                handle -> changes.apply(handle, author, id.rule(), edit -> {
                    Optional<ChannelSpec> stored = handle.select(
                                    "SELECT * FROM channel WHERE merchant_id = ? AND provider = ? AND name = ?",
                                    merchant.value(),
                                    id.provider().name(),
                                    id.name())
                            .map(Row.mapper(row -> read(merchant, row)))
                            .findOne();
                    ChannelSpec spec = change.apply(stored);
                    store(handle, merchant, spec);
                    if (patch == null || stored.isEmpty() || author.undoes() != null) {
                        edit.record(stored.orElse(null), spec.at(url(spec)));
                    } else {
                        ChannelSpec disabled = ChannelPatch.enabled(false).applyTo(stored.get());
                        edit.recordPartial(
                                stored.get(),
                                spec,
                                ChannelSpec.class,
                                lasting -> Optional.of(patch.layOver(lasting.orElse(disabled))));
                    }
                    return stored.isPresent();
                }));
        return new Created<>(get(id), existed);
    }

    /** A channel keeps its account for good, since old payments are queried and refunded through it. */
    private void store(Handle handle, MerchantId merchant, ChannelSpec spec) {
        if (!NAME.matcher(spec.name()).matches()) {
            throw Refusal.invalid("name", ChannelId.NAME_RULE);
        }
        URI url = url(spec);
        boolean local = "http".equals(url.getScheme())
                && LOOPBACK.matcher(String.valueOf(url.getHost())).matches();
        if (!local
                && !url.equals(protocol(spec.provider()).url())
                && (!"https".equals(url.getScheme()) || url.getHost() == null)) {
            throw Refusal.invalid("url", "must be https, or http on loopback");
        }
        Connector connector = open(merchant, 0, spec).connector();
        String payee = connector.payee();
        var certificate = connector.certificates().entrySet().stream()
                .min(Comparator.comparing(each -> each.getValue().getNotAfter()));
        int stored = handle.createUpdate("""
                        INSERT INTO channel (merchant_id, name, provider, payee, url, credentials, priority, enabled, tuning,
                            certificate, certificate_expires_at)
                        VALUES (:merchant, :name, :provider, :payee, :url, :credentials, :priority, :enabled, :tuning,
                            :certificate, :expiresAt)
                        ON CONFLICT (merchant_id, provider, name) DO UPDATE SET url = excluded.url,
                            credentials = excluded.credentials, priority = excluded.priority,
                            enabled = excluded.enabled, tuning = excluded.tuning, certificate = excluded.certificate,
                            certificate_expires_at = excluded.certificate_expires_at
                        WHERE channel.payee = excluded.payee""")
                .bind("merchant", merchant.value())
                .bind("name", spec.name())
                .bind("provider", spec.provider().name())
                .bind("payee", payee)
                .bind("url", url.toString())
                .bind("credentials", vault.seal(Json.write(spec.credentials()), owner(merchant, payee)))
                .bind("priority", spec.priority())
                .bind("enabled", spec.enabled())
                .bind("tuning", Json.write(spec.tuning()))
                .bind("certificate", certificate.map(Map.Entry::getKey).orElse(null))
                .bindByType(
                        "expiresAt",
                        certificate
                                .map(each -> each.getValue().getNotAfter().toInstant())
                                .orElse(null),
                        Instant.class)
                .execute();
        if (stored == 0) {
            throw ChannelProblems.ACCOUNT_DIFFERS.refuse(
                    "Channel " + spec + " belongs to another account. Use a new name.");
        }
    }

    /** A channel that has not changed is kept, with its health and its count of calls in flight. */
    private @Nullable List<Channel> load(MerchantId merchant, List<Channel> earlier) {
        List<Channel> channels = database.with(handle -> handle.select(
                        "SELECT * FROM channel WHERE merchant_id = ? ORDER BY priority, id", merchant.value())
                .map(Row.mapper(row -> {
                    long id = row.number("id");
                    ChannelSpec spec = read(merchant, row);
                    return earlier.stream()
                            .filter(old ->
                                    old.route().channel() == id && old.spec().equals(spec))
                            .findFirst()
                            .orElseGet(() -> open(merchant, id, spec));
                }))
                .list());
        return channels.isEmpty() ? null : channels;
    }

    private ChannelSpec read(MerchantId merchant, Row row) throws SQLException {
        return new ChannelSpec(
                Provider.named(row.text("provider")),
                row.text("name"),
                URI.create(row.text("url")),
                Json.readStrings(vault.unseal(row.text("credentials"), owner(merchant, row.text("payee")))),
                (int) row.number("priority"),
                row.flag("enabled"),
                row.strings("tuning"));
    }

    private Channel open(MerchantId merchant, long id, ChannelSpec spec) {
        Protocol protocol = protocol(spec.provider());
        Tuning tuning = Tuning.of(protocol, spec.tuning());
        var account = new ConnectorConfig(
                spec.provider().isInHouse()
                        ? Map.of("merchant", merchant.toString(), "currency", spec.name())
                        : spec.credentials(),
                url(spec),
                URI.create(publicUrl + "/callbacks/" + merchant + "/" + id),
                new HttpWire(outbound, tuning.timing().hardLimit()),
                clock);
        return new Channel(id, spec, tuning, protocol.connect().apply(account));
    }

    private URI url(ChannelSpec spec) {
        return requireNonNullElse(spec.url(), protocol(spec.provider()).url());
    }

    private static String owner(MerchantId merchant, String payee) {
        return "channel " + payee + " of merchant " + merchant;
    }
}
