package dev.payonce.gateway.core.provider;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import dev.payonce.gateway.infra.schema.ReadsText;
import dev.payonce.gateway.infra.value.Fund;
import dev.payonce.gateway.infra.value.Money;
import dev.payonce.gateway.infra.value.Refusal;
import dev.payonce.gateway.infra.value.Words;
import java.time.Duration;
import java.util.Currency;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.ServiceLoader;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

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

    /** The names of those of which a fact is true, to be bound as an array in SQL. */
    public static String[] names(Predicate<Provider> fact) {
        return all().stream().filter(fact).map(Provider::name).toArray(String[]::new);
    }

    /** For a message: the outside providers' English titles and then {@code more}, as in "A, B or C". */
    public static String outsideTitles(String... more) {
        return Stream.concat(outside().stream().map(provider -> provider.title.english()), Stream.of(more))
                .collect(Collectors.joining(", "))
                .replaceFirst(", ([^,]*)$", " or $1");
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
    @ReadsText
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

    /** Whether each day has a fund statement as well as a trade bill. */
    public boolean hasFundStatement() {
        return false;
    }

    /** With no fund statement, the trade bill shows what a day added to the account. A peer's statement does not. */
    public final boolean tradeBillShowsFunds() {
        return !hasFundStatement() && !isPeerBank();
    }

    /** The ending of the name of a bill's file, as it is fetched. */
    public String billFileType() {
        return "zip";
    }

    /** Empty if it makes no payouts. */
    public Optional<PayoutTerms> payoutTerms() {
        return Optional.empty();
    }

    /** Whether a charge can tell it to forbid credit, or to take instalments. */
    public boolean takesCreditTerms() {
        return false;
    }

    /** Where a payer's money came from, by the provider's own code for a type of card. */
    public final Optional<Fund> fundOf(String cardType) {
        return Fund.of(sourceOf(cardType), cardType);
    }

    protected Fund.Source sourceOf(String cardType) {
        return Fund.Source.OTHER;
    }

    /** What payers call it. */
    public Words appName() {
        return title;
    }

    /** Whether a {@code User-Agent} is that of the browser inside its app. */
    public boolean isOwnBrowser(String userAgent) {
        return false;
    }

    /** Whether its app pays by opening the link of a QR code, on a page that is open inside the app. */
    public boolean opensQrLinks() {
        return false;
    }

    /** The query parameter in which its sign-in page sends the code back. */
    public String signInCodeParameter() {
        return "code";
    }

    /** Whether an order from a phone's browser must give the payer's IP address. */
    public boolean needsPayerIp() {
        return false;
    }

    /** The prefixes and lengths of its pay codes, if it has any. The till reads the pattern too, as JavaScript. */
    protected Optional<Pattern> payCodes() {
        return Optional.empty();
    }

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
