package dev.payonce.drill.bench;

import static dev.payonce.drill.rig.Provider.ALIPAY;
import static dev.payonce.drill.rig.Provider.UNIONPAY;
import static dev.payonce.drill.rig.Provider.WECHAT;

import java.util.Iterator;
import java.util.List;

/** Every scenario, in the order in which they run: those that want an empty database come before those that fill it. */
final class Catalogue implements Iterable<String> {
    record Entry(String name, boolean headline, Scenario scenario) {}

    static final Throughput PAYING = new Throughput(new Paying(WECHAT, 1), 64);
    static final Throughput SPENDING = new Throughput(new Spending(), 64);

    static final List<Entry> ALL = List.of(
            headline("wechat", PAYING.aimingAt(650, 1.5)),
            headline("added", new AddedTime()),
            extra("wechat-1", new Throughput(new Paying(WECHAT, 1), 1)),
            headline("wallet", SPENDING.aimingAt(5000, null)),
            extra("wallet-256", new Throughput(new Spending(), 256).aimingAt(5000, null)),
            headline("query", new Throughput(Asking.QUERY, 64).aimingAt(15_000, null)),
            headline("repeat", new Throughput(Asking.REPEAT, 64).aimingAt(10_000, null)),
            headline("merchants", new Throughput(new Paying(WECHAT, 1000), 64).aimingAt(650, 1.5)),
            headline("memory", new Memory()),
            extra("alipay", new Throughput(new Paying(ALIPAY, 1), 64)),
            extra("unionpay", new Throughput(new Paying(UNIONPAY, 1), 64)),
            extra("wechat-refund", new Throughput(new Refunding(WECHAT), 64)),
            extra("alipay-refund", new Throughput(new Refunding(ALIPAY), 64)),
            extra("unionpay-refund", new Throughput(new Refunding(UNIONPAY), 64)),
            extra("transfer", new Throughput(new Transferring(), 64)),
            extra("peer-transfer", new Throughput(new TransferringOut(), 64)),
            extra("wechat-qr", new Throughput(new Presenting(), 64)),
            extra("top-up", new Throughput(new ToppingUp(), 64)),
            extra("voucher", new Throughput(new Redeeming(), 64)),
            extra("added-slow", new SlowProvider(new AddedTime())),
            extra("wechat-1000", new Throughput(new Paying(WECHAT, 1), 1000)),
            extra("wechat-1000-slow", new SlowProvider(new Throughput(new Paying(WECHAT, 1), 1000))),
            extra("query-1000", new Throughput(Asking.QUERY, 1000)),
            headline("waiters", new Waiters()),
            headline("backlog", new Backlog()),
            headline("start", new Starting()),
            extra("overload", new Overload()),
            extra("screening", new Screening()),
            extra("ious", new Ious()),
            extra("stored", new Stored()),
            // It prices whatever any merchant has had billed, and its file holds all that was settled today.
            extra("settle", new Settling(Seeds.Part.MANY_MERCHANTS)),
            extra("bill", new BillImport()),
            extra("settle-1", new Settling(Seeds.Part.YESTERDAY)),
            extra("console", new ConsoleCalls()),
            extra("settle-daily", new DailySettling()),
            extra("neighbours", new Neighbours(Abuse.all())),
            // The polls for a bounce go on afterwards, and would weigh on any later scenario.
            extra("payout", new Throughput(new PayingOut(), 64)));

    private static Entry headline(String name, Scenario scenario) {
        return new Entry(name, true, scenario);
    }

    private static Entry extra(String name, Scenario scenario) {
        return new Entry(name, false, scenario);
    }

    @Override
    public Iterator<String> iterator() {
        return ALL.stream().map(Entry::name).iterator();
    }
}
