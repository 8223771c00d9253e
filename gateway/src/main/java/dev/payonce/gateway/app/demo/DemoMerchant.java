package dev.payonce.gateway.app.demo;

import static java.util.Objects.requireNonNullElse;

import dev.payonce.gateway.acquiring.store.Place;
import dev.payonce.gateway.acquiring.store.PlaceId;
import dev.payonce.gateway.acquiring.voucher.Code;
import dev.payonce.gateway.acquiring.voucher.Offer;
import dev.payonce.gateway.app.Areas;
import dev.payonce.gateway.core.api.Author;
import dev.payonce.gateway.core.api.Role;
import dev.payonce.gateway.core.api.Scope;
import dev.payonce.gateway.core.change.Switch;
import dev.payonce.gateway.core.degradation.DegradationSwitches;
import dev.payonce.gateway.core.merchant.Merchants.Merchant;
import dev.payonce.gateway.core.provider.Provider;
import dev.payonce.gateway.infra.value.MerchantId;
import dev.payonce.gateway.infra.value.Money;
import dev.payonce.gateway.infra.value.Names;
import dev.payonce.gateway.operations.staff.Users;
import dev.payonce.gateway.providers.channel.Channel;
import dev.payonce.gateway.providers.channel.ChannelSpec;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The demo's ready merchant. Setting it up again changes nothing that still works. */
public final class DemoMerchant {
    private static final String NAME = "demo";
    private static final Author AUTHOR = Author.of(NAME, "Setting up the demo.");
    private static final String CHANNEL = "sandbox";
    private static final Map<String, String> TUNING = Map.of(
            "fee_rate_bp",
            "60",
            "in_flight",
            "4096",
            "pay_codes_per_second",
            "0",
            "orders_per_second",
            "0",
            "refunds_per_second",
            "0");

    private final Areas areas;
    private final MerchantId id;

    public DemoMerchant(Areas areas) {
        this.areas = areas;
        id = findOrAdd(areas);
        for (Switch<Long> limit : List.of(DegradationSwitches.PAYMENT_RATE, DegradationSwitches.READ_RATE)) {
            if (areas.core.switches.view(limit, id).version() == 0) {
                areas.core.switches.set(Author.of(NAME, "The demo's merchant has no rate limits."), limit, id, 0L);
            }
        }
    }

    /** It goes by its number, since its name can change. One that was made with no number is given it. */
    private static MerchantId findOrAdd(Areas areas) {
        List<Merchant> found = areas.core.merchants.called(NAME);
        return found.stream()
                .filter(merchant -> NAME.equals(merchant.merchantNo()))
                .findFirst()
                .or(() -> found.stream()
                        .filter(merchant -> merchant.merchantNo() == null)
                        .findFirst()
                        .map(old -> areas.acquiring.stores.updateMerchant(
                                old.id(), handle -> areas.core.merchants.change(handle, AUTHOR, old.id(), NAME, null))))
                .orElseGet(() -> areas.core.merchants.add(AUTHOR, NAME, NAME).resource())
                .id();
    }

    public MerchantId id() {
        return id;
    }

    /** Points the provider's channel at this account. The channel keeps whatever else an operator has changed. */
    public void connect(Provider provider, Enrolment account) {
        ChannelSpec old = areas.providers.channels.of(id).stream()
                .map(Channel::spec)
                .filter(spec -> spec.provider().equals(provider) && spec.name().equals(CHANNEL))
                .findFirst()
                .orElse(new ChannelSpec(provider, CHANNEL, null, Map.of(), 0, true, TUNING));
        areas.providers.channels.put(
                AUTHOR,
                id,
                new ChannelSpec(
                        provider,
                        CHANNEL,
                        account.url(),
                        account.credentials(),
                        old.priority(),
                        old.enabled(),
                        old.tuning()));
    }

    /** Opens the store {@code demo}, with two tables. */
    public void openStore() {
        areas.acquiring.stores.create(AUTHOR, new PlaceId(id, NAME, null), Place.Kind.STORE, "PayOnce 茶馆 Tea House");
        for (String table : List.of("A1", "A2")) {
            areas.acquiring.stores.create(AUTHOR, new PlaceId(id, NAME, "table-" + table), Place.Kind.TABLE, table);
        }
    }

    /** Opens a stored-value account, and returns its holder's page. */
    public String openCard() {
        return requireNonNullElse(new DemoCard(areas).open(id), "(its link was revoked)");
    }

    /** One voucher for again and again, one with a minimum spend, and one for a single use. */
    public void issueVouchers() {
        Map.of(
                        "TEA5", new Offer("5 yuan off", 500, Money.CNY, 0, null, null, Offer.MOST_USES, null),
                        "SPEND50",
                                new Offer("10 yuan off 50", 1000, Money.CNY, 5000, null, null, Offer.MOST_USES, null),
                        "ONCE20", new Offer("20 yuan, once", 2000, Money.CNY, 0, null, null, 1, null))
                .forEach((code, offer) -> areas.acquiring.vouchers.issuing.issue(id, new Code(code), offer));
    }

    /** The state, with a new key in place of each that is missing or no longer works. */
    public DemoState withKeys(DemoState state) {
        return new DemoState(
                state.account(),
                state.sandboxPort(),
                working(state.apiKey(), id, EnumSet.complementOf(EnumSet.copyOf(Scope.INSTALLATION))),
                working(state.tillKey(), id, Set.of(Scope.PAY)),
                working(state.adminKey(), null, Set.of(Scope.ADMIN)),
                state.password());
    }

    /** Gives the console a user for each role, named after it. */
    public void addUsers(String password) {
        for (Role role : Role.values()) {
            var access = new Users.Access(role, role == Role.MERCHANT ? id.value() : null, true);
            areas.operations.staff.users.createReady(Author.of(NAME, null), Names.of(role), access, password);
        }
    }

    private String working(String key, @Nullable MerchantId owner, Set<Scope> scopes) {
        return areas.core.keys.authenticate(key).isPresent()
                ? key
                : areas.core.keys.create(AUTHOR, owner, NAME, scopes, false).key();
    }
}
