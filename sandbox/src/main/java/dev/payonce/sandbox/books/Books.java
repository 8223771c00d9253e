package dev.payonce.sandbox.books;

import dev.payonce.sandbox.store.Store;
import java.io.IOException;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Every trade, found in constant time by any of its names. A number or a pay code belongs to one trade for ever. */
public final class Books {
    private static final Pattern PROVIDER_NUMBER = Pattern.compile("\\d{12,19}(\\d{9})");
    private static final Pattern TOKEN = Pattern.compile("(\\d{21,28})e\\d+");

    private record RefundKey(String payee, Reference reference) {}

    private final Map<Integer, Trade> byId = new ConcurrentHashMap<>();
    private final Map<String, List<Trade>> byNumber = new ConcurrentHashMap<>();
    private final Map<String, Trade> byPayCode = new ConcurrentHashMap<>();
    private final Map<RefundKey, Trade> byRefund = new ConcurrentHashMap<>();
    private final Consumer<Standing> journal;
    private final InstantSource clock;
    private volatile int lastId;

    public Books(Store store, InstantSource clock) throws IOException {
        this.clock = clock;
        Map<Integer, Standing> newest = new TreeMap<>();
        journal = store.journal(
                "trades",
                Standing.class,
                standing -> newest.put(standing.order().id(), standing));
        newest.values().forEach(this::index);
    }

    /** Opens a trade unless its number or pay code is taken. The trade's first change puts it in the journal. */
    public synchronized Opening open(Account account, Terms terms, long expiresAtMs) {
        Trade earlier = find(account, terms.reference()).orElse(null);
        if (earlier != null) {
            boolean same = earlier.order().terms().equals(terms);
            return new Opening(same ? Opening.Result.REPEATED : Opening.Result.NUMBER_USED, earlier);
        }
        Trade spender = terms.payCode() == null ? null : byPayCode.get(terms.payCode());
        if (spender != null) {
            return new Opening(Opening.Result.CODE_SPENT, spender);
        }
        var order = new Order(lastId + 1, account.provider(), account.payee(), terms, clock.millis(), expiresAtMs);
        var state = terms.payCode() == null ? Standing.State.UNSCANNED : Standing.State.WAITING;
        return new Opening(
                Opening.Result.NEW,
                index(new Standing(order, state, null, Funds.OWN, 0, 0, 0, List.of(), Hops.NONE, false)));
    }

    /** Starts a refund that reaches its outcome after a delay, unless its number is taken or the trade cannot bear it. */
    public RefundAnswer refund(Trade trade, Refund.Request request, Refund.State outcome, long afterMs) {
        var key = new RefundKey(trade.order().payee(), request.reference());
        synchronized (byRefund) {
            if (byRefund.containsKey(key)) {
                return trade.standing()
                        .refund(request.reference())
                        .filter(earlier -> earlier.amountFen() == request.amountFen())
                        .<RefundAnswer>map(RefundAnswer.Repeated::new)
                        .orElse(RefundAnswer.Refused.NUMBER_USED);
            }
            RefundAnswer answer = trade.refund(request, outcome, afterMs);
            if (answer instanceof RefundAnswer.Accepted) {
                byRefund.put(key, trade);
            }
            return answer;
        }
    }

    public Optional<Trade> find(Account account, Reference reference) {
        return byNumber(reference.number()).stream()
                .filter(trade -> trade.order().payee().equals(account.payee())
                        && trade.order().terms().reference().equals(reference))
                .findFirst();
    }

    /** The account's trade that has this provider number, for itself or for one of its refunds. */
    public Optional<Trade> find(Account account, String providerNumber) {
        return byProviderNumber(providerNumber)
                .filter(trade -> trade.order().payee().equals(account.payee()));
    }

    public Optional<Trade> byRefund(Account account, Reference refund) {
        return Optional.ofNullable(byRefund.get(new RefundKey(account.payee(), refund)));
    }

    public List<Trade> byNumber(String number) {
        return byNumber.getOrDefault(number, List.of());
    }

    public Optional<Trade> byPayCode(String payCode) {
        return Optional.ofNullable(byPayCode.get(payCode));
    }

    public Optional<Trade> byProviderNumber(String number) {
        Matcher parts = PROVIDER_NUMBER.matcher(number);
        if (!parts.matches()) {
            return Optional.empty();
        }
        return Optional.ofNullable(byId.get(Integer.valueOf(parts.group(1)))).filter(trade -> {
            Order order = trade.order();
            return order.providerNumber().equals(number)
                    || trade.standing().refunds().stream()
                            .anyMatch(refund -> order.providerNumber(refund).equals(number));
        });
    }

    /** The trade whose {@link Standing#token() token}, current or replaced, is in this text. */
    public Optional<Trade> byToken(String text) {
        Matcher token = TOKEN.matcher(text);
        return token.find() ? byProviderNumber(token.group(1)) : Optional.empty();
    }

    /** Oldest first. */
    public Stream<Trade> all() {
        return IntStream.rangeClosed(1, lastId).boxed().flatMap(id -> Stream.ofNullable(byId.get(id)));
    }

    public Stream<Trade> all(Account account) {
        return all().filter(trade -> trade.order().payee().equals(account.payee()));
    }

    private Trade index(Standing standing) {
        Order order = standing.order();
        var trade = new Trade(standing, journal, clock);
        byId.put(order.id(), trade);
        byNumber.merge(
                order.terms().number(),
                List.of(trade),
                (old, added) -> Stream.concat(old.stream(), added.stream()).toList());
        if (order.terms().payCode() != null) {
            byPayCode.put(order.terms().payCode(), trade);
        }
        for (Refund refund : standing.refunds()) {
            byRefund.put(new RefundKey(order.payee(), refund.request().reference()), trade);
        }
        lastId = order.id();
        return trade;
    }
}
