package dev.payonce.gateway.infra.http;

import dev.payonce.gateway.infra.http.MeteredConnection.Anonymous;
import dev.payonce.gateway.infra.http.MeteredConnection.State;
import dev.payonce.gateway.infra.http.MeteredConnection.Usage;
import dev.payonce.gateway.infra.value.ProblemCode;
import dev.payonce.gateway.infra.value.Refusal;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;

/**
 * What a node's connections may hold together, and which of them are closed when they hold more. It is always those of the
 * tenant that holds the most, oldest first.
 *
 * @param connections how many the server accepts
 * @param anonymous how many may have shown no key, and not yet have sent a whole request. Here each address is a tenant
 * @param bytes of requests that have not all arrived, and of answers that have not all been read
 * @param silence how long a caller may send or read nothing in the middle of a call
 */
public record ConnectionBudget(int connections, int anonymous, long bytes, Duration silence) {
    /** The request stopped arriving for a minute. The connection is closed. */
    static final ProblemCode REQUEST_TIMEOUT = new ProblemCode(Refusal.Kind.TIMED_OUT, "request_timeout");

    /** An answer that is written in one piece is given more time for its length: this is 10 KB a second. */
    private static final long NANOS_A_BYTE = 50_000;

    /** A busy proxy may open thousands of connections before it sends on any. */
    private static final Duration GRACE = Duration.ofSeconds(1);

    static final String TOO_MANY_BYTES = "Too many of your requests or answers are only partly sent.";
    private static final String TOO_MANY_CONNECTIONS = "Too many of your connections are open.";

    private static final Comparator<Usage> OLDEST_FIRST =
            Comparator.comparingLong(Usage::ageNanos).reversed();

    record Eviction(Usage usage, Refusal why) {}

    /** A connection holds about 40 KB while its request waits, and 70 more with TLS, so all fit in half of the heap. */
    public static ConnectionBudget ofHeap(boolean tls) {
        long heap = Runtime.getRuntime().maxMemory();
        int connections = (int) Math.min(heap / (tls ? 224_000 : 96_000), 100_000);
        return new ConnectionBudget(connections, connections / 20, heap / 32, Duration.ofMinutes(1));
    }

    /** From here on, the tenants that hold the most are asked to hang up after each answer. */
    int crowded() {
        return connections * 3 / 4;
    }

    /** The last places are kept free for newcomers. */
    int full() {
        return connections * 19 / 20;
    }

    List<Eviction> evictions(List<Usage> open) {
        List<Usage> kept = open.stream()
                .filter(usage -> usage.state() != State.CLOSED)
                .collect(Collectors.toCollection(ArrayList::new));
        var evictions = new ArrayList<Eviction>();
        BiConsumer<List<Usage>, Refusal> evict = (usages, why) -> {
            usages.forEach(usage -> evictions.add(new Eviction(usage, why)));
            if (!usages.isEmpty()) {
                kept.removeAll(Set.copyOf(usages));
            }
        };
        evict.accept(
                kept.stream().filter(this::isStalled).toList(),
                REQUEST_TIMEOUT.refuse("The request stopped arriving for " + silence.toSeconds() + " s."));
        List<Usage> unproven = kept.stream()
                .filter(usage -> usage.tenant() instanceof Anonymous
                        && (usage.state() == State.READING
                                || (usage.state() == State.NEW && usage.ageNanos() > GRACE.toNanos())))
                .toList();
        evict.accept(ofLargest(unproven, Usage::tenant, _ -> 1, anonymous), Refusal.shed(TOO_MANY_CONNECTIONS));
        evict.accept(ofLargest(kept, ConnectionBudget::holder, Usage::bytes, bytes), Refusal.shed(TOO_MANY_BYTES));
        evict.accept(ofLargest(kept, ConnectionBudget::holder, _ -> 1, full()), Refusal.shed(TOO_MANY_CONNECTIONS));
        return evictions;
    }

    private boolean isStalled(Usage usage) {
        return (usage.state() == State.READING && usage.silentNanos() > silence.toNanos())
                || (usage.state() == State.WRITING
                        && usage.silentNanos() > silence.toNanos() + usage.bytes() * NANOS_A_BYTE);
    }

    /** Beside merchants, all callers with no key count as one. Or many addresses could each stay smaller than a merchant. */
    private static Object holder(Usage usage) {
        return usage.tenant() instanceof Anonymous ? Anonymous.class : usage.tenant();
    }

    /** It stops where the largest tenant has only connections at work, which end by themselves. */
    private static List<Usage> ofLargest(
            List<Usage> usages, Function<Usage, Object> holder, ToLongFunction<Usage> size, long limit) {
        long excess = usages.stream().mapToLong(size).sum() - limit;
        if (excess <= 0) {
            return List.of();
        }
        var holdings = new HashMap<Object, Holding>();
        for (Usage usage : usages.stream().sorted(OLDEST_FIRST).toList()) {
            Holding holding = holdings.computeIfAbsent(holder.apply(usage), _ -> new Holding());
            holding.size += size.applyAsLong(usage);
            if (usage.state() != State.WORKING && size.applyAsLong(usage) > 0) {
                holding.closable.add(usage);
            }
        }
        var largestFirst = new PriorityQueue<Holding>(Comparator.comparingLong(holding -> -holding.size));
        largestFirst.addAll(holdings.values());
        var chosen = new ArrayList<Usage>();
        while (excess > 0 && !largestFirst.element().closable.isEmpty()) {
            Holding largest = largestFirst.remove();
            chosen.add(largest.closable.removeFirst());
            largest.size -= size.applyAsLong(chosen.getLast());
            excess -= size.applyAsLong(chosen.getLast());
            largestFirst.add(largest);
        }
        return chosen;
    }

    private static final class Holding {
        final Deque<Usage> closable = new ArrayDeque<>();
        long size;
    }
}
