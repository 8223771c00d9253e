package dev.payonce.gateway.acquiring.store;

import static java.util.Objects.requireNonNullElse;

import dev.payonce.gateway.infra.value.Page;
import dev.payonce.gateway.infra.value.ProblemCode;
import dev.payonce.gateway.infra.value.Refusal;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** One reading of a merchant's name, stores and terminals. */
public final class Directory {
    /** The merchant has no such store. */
    private static final ProblemCode UNKNOWN_STORE = ProblemCode.unprocessable("unknown_store");

    /** The terminal belongs to another store. */
    private static final ProblemCode STORE_DIFFERS = ProblemCode.unprocessable("store_differs");

    /** The store or terminal takes no new payments. */
    private static final ProblemCode DISABLED = ProblemCode.conflict("disabled");

    private final String merchantName;
    private final NavigableMap<String, Place> stores = new TreeMap<>();
    private final NavigableMap<String, Place> terminals = new TreeMap<>();
    private final Map<String, Place> byCode = new HashMap<>();

    Directory(String merchantName, List<Place> places) {
        this.merchantName = merchantName;
        for (Place place : places) {
            String terminalNo = place.id().terminalNo();
            if (terminalNo == null) {
                stores.put(place.id().storeNo(), place);
            } else {
                terminals.put(terminalNo, place);
            }
            if (place.code() != null) {
                byCode.put(place.code(), place);
            }
        }
    }

    public String merchantName() {
        return merchantName;
    }

    public Optional<Place> store(@Nullable String storeNo) {
        return Optional.ofNullable(storeNo).map(stores::get);
    }

    /** A terminal's number is unique within the merchant, so it is enough to find its store. */
    public Optional<Place> terminal(@Nullable String terminalNo) {
        return Optional.ofNullable(terminalNo).map(terminals::get);
    }

    public Place get(PlaceId id) {
        Place store = store(id.storeNo()).orElseThrow(() -> Refusal.notFound("store with that store_no"));
        return id.terminalNo() == null
                ? store
                : terminal(id.terminalNo())
                        .filter(terminal -> terminal.id().equals(id))
                        .orElseThrow(() -> Refusal.notFound("terminal with that terminal_no in this store"));
    }

    public Optional<Place> withCode(String code) {
        return Optional.ofNullable(byCode.get(code));
    }

    /** Whether it takes new payments. Disabling a store disables its terminals. */
    public boolean isOpen(Place place) {
        return place.enabled() && get(place.id().store()).enabled();
    }

    /** The stores, in the order of their numbers. */
    public Page<Place> stores(@Nullable String after, int limit) {
        return page(stores, after, limit, _ -> true);
    }

    public Page<Place> terminals(Place store, @Nullable String after, int limit) {
        return page(terminals, after, limit, terminal -> terminal.id().store().equals(store.id()));
    }

    /**
     * The store that a new payment belongs to, if any. A terminal that is not registered is free text.
     *
     * @throws Refusal if the store is unknown or is not the terminal's, or if either is disabled
     */
    public @Nullable String storeOfSale(@Nullable String storeNo, @Nullable String terminalNo) {
        Place place = terminal(terminalNo).or(() -> store(storeNo)).orElse(null);
        if (storeNo != null && store(storeNo).isEmpty()) {
            throw UNKNOWN_STORE.refuse("store", "There is no store " + storeNo + ".");
        }
        if (place == null) {
            return null;
        }
        String own = place.id().storeNo();
        if (storeNo != null && !storeNo.equals(own)) {
            throw STORE_DIFFERS.refuse("store", "Terminal " + terminalNo + " belongs to store " + own + ".");
        }
        if (!isOpen(place)) {
            String which =
                    place.enabled() || place.kind() == Place.Kind.STORE ? "Store " + own : "Terminal " + terminalNo;
            throw DISABLED.refuse(which + " is disabled, and takes no new payments.");
        }
        return own;
    }

    int size() {
        return stores.size() + terminals.size();
    }

    private static Page<Place> page(
            NavigableMap<String, Place> places, @Nullable String after, int limit, Predicate<Place> wanted) {
        var rows = places.tailMap(requireNonNullElse(after, ""), false).entrySet().stream()
                .filter(entry -> wanted.test(entry.getValue()))
                .limit(limit + 1L)
                .toList();
        return Page.of(rows, limit, Map.Entry::getKey).map(Map.Entry::getValue);
    }
}
