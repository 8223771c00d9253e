package dev.payonce.gateway.core.provider;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import dev.payonce.gateway.infra.value.Money;
import dev.payonce.gateway.infra.value.Refusal;
import dev.payonce.gateway.infra.value.Words;
import java.time.Duration;
import java.util.Currency;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.ServiceLoader;
import java.util.stream.Collectors;

/**
 * A wallet, card network or bank that moves money for the gateway. A subclass states the provider's facts. It lives in
 * the provider's own folder, and has one line in {@code META-INF/services}. Each has one instance, and they sort in
 * the order of those lines.
 */
public abstract class Provider implements Comparable<Provider> {
    private final String name;
    private final Words title;
    private final Kind kind;

    protected enum Kind {
        OUTSIDE,
        IN_HOUSE,
        PEER_BANK
    }

    /** Loaded on first use, so that loading a subclass does not load them all. */
    private static final class Registry {
        static final List<Provider> ALL = ServiceLoader.load(Provider.class, Provider.class.getClassLoader()).stream()
                .map(ServiceLoader.Provider::get)
                .toList();
        static final Map<String, Provider> BY_NAME =
                ALL.stream().collect(Collectors.toUnmodifiableMap(Provider::name, provider -> provider));
    }

    protected Provider(String name, Words title, Kind kind) {
        this.name = name;
        this.title = title;
        this.kind = kind;
    }

    public static List<Provider> all() {
        return Registry.ALL;
    }

    public static List<Provider> outside() {
        return all().stream().filter(Provider::isOutside).toList();
    }

    /** Those that a request may name. A peer bank is named by {@code to_peer}, and never as a provider. */
    public static List<Provider> choices() {
        return all().stream().filter(provider -> !provider.isPeerBank()).toList();
    }

    /** Reads a stored name. */
    @JsonCreator
    public static Provider named(String name) {
        Provider provider = Registry.BY_NAME.get(name.toLowerCase(Locale.ROOT));
        if (provider == null) {
            throw new IllegalArgumentException("There is no provider called " + name);
        }
        return provider;
    }

    /** Reads a request's field, and refuses anything but one of the {@link #choices}. */
    public static Provider chosen(String field, String text) {
        Provider provider = Registry.BY_NAME.get(text);
        if (provider == null || provider.isPeerBank()) {
            throw Refusal.invalid(
                    field,
                    "must be one of " + choices().stream().map(Provider::name).collect(Collectors.joining(", ")));
        }
        return provider;
    }

    /** As it is spelled in the API and in the database. */
    @JsonValue
    public final String name() {
        return name;
    }

    /** As reports show it. */
    public final Words title() {
        return title;
    }

    /** Another company, which is reached through a merchant's account there. */
    public final boolean isOutside() {
        return kind == Kind.OUTSIDE;
    }

    /** Its accounts are in our own database, so it needs no set-up and answers without a call. */
    public final boolean isInHouse() {
        return kind == Kind.IN_HOUSE;
    }

    /** It takes transfers only, so it has no channel and no pay codes. */
    public final boolean isPeerBank() {
        return kind == Kind.PEER_BANK;
    }

    /** The currency that an account here is billed in. */
    public Currency currencyOf(String payee) {
        return Money.CNY;
    }

    /** How long before midnight in Beijing its business day ends. */
    public Duration cutOffBeforeMidnight() {
        return Duration.ZERO;
    }

    /** Whether the digits have the prefix and length of its pay codes. */
    protected abstract boolean issued(String payCode);

    /** The digits of a pay code that tell when it was issued, if it has any. */
    protected String secondOfIssue(PayCode code) {
        return "";
    }

    @Override
    public final int compareTo(Provider other) {
        return Integer.compare(all().indexOf(this), all().indexOf(other));
    }

    @Override
    public final String toString() {
        return name;
    }
}
