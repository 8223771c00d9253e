package dev.payonce.drill.bench;

import static java.util.Objects.requireNonNullElse;

import dev.payonce.drill.rig.Notice;
import dev.payonce.drill.rig.Order;
import dev.payonce.drill.rig.Provider;
import dev.payonce.drill.rig.Refund;
import dev.payonce.drill.rig.Trade;
import java.util.ArrayList;
import java.util.Deque;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What the tills were told that the providers had done. */
final class Journal {
    record Sale(Shop shop, Order order) {}

    /** By the number that the provider knows, with the fen that reached the recipient. */
    record Payout(String number, long paid) {}

    private final AtomicLong serials = new AtomicLong();
    private final List<Sale> paid = new ArrayList<>();
    private final List<Sale> scanned = new ArrayList<>();
    private final List<Payout> paidOut = new ArrayList<>();
    private final Map<Provider, Deque<Sale>> unrefunded = new EnumMap<>(Provider.class);
    private final Map<String, Long> refundedFen = new HashMap<>();

    /** A number that the run has not used. */
    long nextSerial() {
        return serials.incrementAndGet();
    }

    synchronized void paid(Provider provider, Sale sale) {
        paid.add(sale);
        unrefunded(provider).add(sale);
        sale.shop().owe(Notice.paid(sale.order()));
    }

    /** The order's code is the one that the shop showed, so it cannot be sent again as a request. */
    synchronized void scanned(Sale sale) {
        scanned.add(sale);
        sale.shop().owe(Notice.paid(sale.order()));
    }

    synchronized void paidOut(Payout payout) {
        paidOut.add(payout);
    }

    synchronized void refunded(Sale sale, Refund refund) {
        refundedFen.merge(refund.orderNo(), refund.amount(), Long::sum);
        sale.shop().owe(Notice.succeeded(refund));
    }

    synchronized List<Sale> paidAt(Shop shop) {
        return paid.stream().filter(sale -> sale.shop().equals(shop)).toList();
    }

    /** The provider's paid orders that have had no refund, oldest first. */
    synchronized Deque<Sale> unrefunded(Provider provider) {
        return unrefunded.computeIfAbsent(provider, _ -> new ConcurrentLinkedDeque<>());
    }

    synchronized String summary() {
        return String.format(
                Locale.ROOT,
                "%,d payments through providers and %,d refunds",
                paid.size() + scanned.size(),
                refundedFen.size());
    }

    /** Empty only if each order has one trade, which took and gave back the right amounts, and there is no other. */
    synchronized List<String> bookFaults(List<Trade> trades) {
        var faults = new ArrayList<String>();
        var unclaimed = new HashMap<>(trades.stream().collect(Collectors.groupingBy(Trade::code)));
        for (Sale sale : Stream.concat(paid.stream(), scanned.stream()).toList()) {
            Order order = sale.order();
            List<Trade> booked = requireNonNullElse(unclaimed.remove(order.payCode()), List.of());
            long returned = refundedFen.getOrDefault(order.orderNo(), 0L);
            if (booked.size() != 1) {
                faults.add(order + " has " + booked.size() + " trades at the provider");
            } else if (booked.getFirst().charged() != order.amount()) {
                faults.add(order + " was charged " + booked.getFirst().charged() + " fen, not " + order.amount());
            } else if (booked.getFirst().returned() != returned) {
                faults.add(order + " had " + booked.getFirst().returned() + " fen returned, not " + returned);
            }
        }
        unclaimed.values().stream()
                .flatMap(List::stream)
                .forEach(trade -> faults.add("the provider's trade " + trade.number() + " belongs to no order"));
        return faults;
    }

    synchronized List<String> payoutFaults(List<Payout> booked) {
        var faults = new ArrayList<String>();
        var unbooked = new HashSet<>(paidOut);
        for (Payout payout : booked) {
            if (!unbooked.remove(payout)) {
                faults.add("the provider has " + payout + " too");
            }
        }
        unbooked.forEach(payout -> faults.add("the provider lacks " + payout));
        return faults;
    }
}
