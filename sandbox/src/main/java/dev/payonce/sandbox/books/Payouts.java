package dev.payonce.sandbox.books;

import dev.payonce.sandbox.keys.Crypto;
import dev.payonce.sandbox.store.Store;
import java.io.IOException;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/** Every payout. A number belongs to one for ever, and each change is in the journal before anyone can see it. */
public final class Payouts {
    /** What came of asking for a payout, and the payout that decided it. */
    public record Sending(Opening.Result result, Payout payout) {}

    private record Name(String payee, Reference reference) {}

    private record Call(String providerNumber, Operation operation) {}

    private final Map<String, Payout> byProviderNumber = new LinkedHashMap<>();
    private final Map<Name, String> providerNumbers = new HashMap<>();
    private final Map<Call, Integer> calls = new HashMap<>();
    private final Consumer<Payout> journal;
    private final InstantSource clock;

    public Payouts(Store store, InstantSource clock) throws IOException {
        this.clock = clock;
        journal = store.journal("payouts", Payout.class, this::remember);
    }

    /** Starts a payout on this course, unless its number is taken. */
    public synchronized Sending open(Account account, Payout.Request request, Payout.Course course) {
        Payout earlier = find(account, request.reference()).orElse(null);
        if (earlier != null) {
            boolean same = earlier.request().equals(request);
            return new Sending(same ? Opening.Result.REPEATED : Opening.Result.NUMBER_USED, earlier);
        }
        String providerNumber = account.provider().numberPrefix + Crypto.digits(Crypto.nonce(32), 21);
        var payout = new Payout(account.payee(), providerNumber, request, clock.millis(), 0, 0, course);
        return new Sending(Opening.Result.NEW, keep(payout.on(course, clock.millis())));
    }

    /** The payout on its new course, or nothing if it has changed since it was seen or cannot go that way. */
    public synchronized Optional<Payout> steer(Payout seen, Payout.Course course) {
        return seen.equals(byProviderNumber.get(seen.providerNumber())) && seen.canBecome(course.state())
                ? Optional.of(keep(seen.on(course, clock.millis())))
                : Optional.empty();
    }

    public synchronized Optional<Payout> find(Account account, Reference reference) {
        return Optional.ofNullable(providerNumbers.get(new Name(account.payee(), reference)))
                .map(byProviderNumber::get);
    }

    public synchronized Optional<Payout> find(Account account, String providerNumber) {
        return Optional.ofNullable(byProviderNumber.get(providerNumber))
                .filter(payout -> payout.payee().equals(account.payee()));
    }

    /** Oldest first. */
    public synchronized List<Payout> all() {
        return List.copyOf(byProviderNumber.values());
    }

    public synchronized void count(Payout payout, Operation operation) {
        calls.merge(new Call(payout.providerNumber(), operation), 1, Integer::sum);
    }

    public synchronized int calls(Payout payout, Operation operation) {
        return calls.getOrDefault(new Call(payout.providerNumber(), operation), 0);
    }

    private Payout keep(Payout payout) {
        journal.accept(payout);
        remember(payout);
        return payout;
    }

    private void remember(Payout payout) {
        byProviderNumber.put(payout.providerNumber(), payout);
        providerNumbers.put(new Name(payout.payee(), payout.request().reference()), payout.providerNumber());
    }
}
