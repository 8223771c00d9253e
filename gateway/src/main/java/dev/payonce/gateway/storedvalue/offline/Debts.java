package dev.payonce.gateway.storedvalue.offline;

import dev.payonce.gateway.acquiring.payment.Payment;
import dev.payonce.gateway.acquiring.payment.PaymentExtension;
import dev.payonce.gateway.core.ledger.Entry;
import dev.payonce.gateway.core.webhook.EventType;
import dev.payonce.gateway.infra.database.Change;
import dev.payonce.gateway.infra.database.OptimisticRetry;
import dev.payonce.gateway.infra.job.Job;
import dev.payonce.gateway.infra.value.Created;
import dev.payonce.gateway.infra.value.MerchantId;
import dev.payonce.gateway.infra.value.Money;
import dev.payonce.gateway.infra.value.ProblemCode;
import dev.payonce.gateway.storedvalue.account.Account;
import dev.payonce.gateway.storedvalue.account.AccountId;
import dev.payonce.gateway.storedvalue.account.BalanceChange;
import dev.payonce.gateway.storedvalue.account.DebitKind;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;

/** Records debts, takes each back from its account's own balance as soon as there is any, and writes them off. */
public final class Debts implements PaymentExtension {
    /** An IOU went past its allowance. */
    static final EventType<Debt> RECORDED = new EventType<>("offline_debt.recorded");
    /** The whole of a debt was taken from its account. */
    static final EventType<Debt> RECOVERED = new EventType<>("offline_debt.recovered");
    /** The merchant gave a debt up. */
    static final EventType<Debt> WRITTEN_OFF = new EventType<>("offline_debt.written_off");

    /** The account has an offline debt. */
    static final ProblemCode DEBT_OPEN = ProblemCode.conflict("debt_open");
    /** A debt that was recovered cannot be written off. */
    static final ProblemCode DEBT_RECOVERED = ProblemCode.conflict("debt_recovered");
    /** What was written off as an offline debt cannot be refunded. */
    static final ProblemCode EXCEEDS_PAYMENT = ProblemCode.conflict("exceeds_payment");

    private static final String RECOVERY = "offline-debt";
    /** Only a safety net: money that reaches the account makes the job due at once. */
    private static final Duration POLL_INTERVAL = Duration.ofMinutes(10);

    final DebtTable table;

    private final Dependencies deps;

    public Debts(Dependencies deps) {
        table = new DebtTable(deps.database());
        this.deps = deps;
        deps.jobs().handle(RECOVERY, this::recover);
    }

    /** Lends the account this much, in the change that charges it. */
    void record(Change change, Device device, String orderNo, long amount, Instant now) {
        MerchantId merchant = device.merchant();
        Debt debt = Debt.open(orderNo, device, amount, now);
        DebtTable.insert(change, merchant, debt);
        Entry loan = device.account().entry(Entry.Kind.OFFLINE_DEBT, subject(debt), device.money(amount), now);
        BalanceChange.credit(device.account(), loan, orderNo).addTo(change);
        deps.jobs().schedule(change, job(merchant, debt), Duration.ZERO);
        announce(change, merchant, RECORDED, debt, now);
    }

    /** For whatever must wait until the account has repaid. */
    public void requireNoneOpen(AccountId account) {
        if (table.anyOpen(account)) {
            throw DEBT_OPEN.refuse("The account has an offline debt. Top it up first, or write it off.");
        }
    }

    /** What was written off was never paid, so no refund gives it back. */
    @Override
    public void follow(Change change, Payment before, Payment after, Instant now) {
        if (after.refunds().size() == before.refunds().size()
                || after.sale().extras().get(Iou.Mark.KEY).isEmpty()) {
            return;
        }
        long unpaid = table.find(after.id().merchant(), after.id().orderNo().value())
                .filter(debt -> debt.status() == Debt.Status.WRITTEN_OFF)
                .map(Debt::left)
                .orElse(0L);
        if (after.refundable() < unpaid) {
            String message = "amount is more than the %s that is left to refund, since %s was written off."
                    .formatted(Math.max(before.refundable() - unpaid, 0), unpaid);
            throw EXCEEDS_PAYMENT.refuse("amount", message);
        }
    }

    /** The merchant bears what is left, and nothing more is taken from the account. */
    public Created<Debt> writeOff(MerchantId merchant, String orderNo, String by, String why) {
        return OptimisticRetry.untilWon(() -> {
            Debt debt = table.get(merchant, orderNo);
            if (debt.status() == Debt.Status.RECOVERED) {
                throw DEBT_RECOVERED.refuse("This debt has been recovered.");
            }
            if (debt.status() == Debt.Status.WRITTEN_OFF) {
                return Optional.of(new Created<>(debt, true));
            }
            Instant now = deps.clock().instant();
            Debt ended = debt.writtenOff(by, why, now);
            Change change = update(merchant, ended, 0, now);
            var left = new Money(debt.left(), debt.currency());
            new Entry(merchant, subject(debt), Entry.Kind.OFFLINE_DEBT_WRITTEN_OFF, null, left, now).post(change);
            return deps.commits().commit(change, new Created<>(ended, false));
        });
    }

    /** The job is put off before the account is read, so money that comes in meanwhile brings it forward again. */
    private void recover(Job job) {
        deps.jobs().postpone(job, POLL_INTERVAL);
        OptimisticRetry.untilWon(() -> {
            Debt debt = table.get(job.merchant(), job.argument(1));
            Change change = debt.status() == Debt.Status.OPEN ? recovery(job.merchant(), debt) : finishing(job);
            return deps.commits().commit(change, debt);
        });
    }

    private Change recovery(MerchantId merchant, Debt debt) {
        Account account = deps.accounts().get(new AccountId(merchant, debt.accountNo()));
        long part = Math.min(debt.left(), account.available(DebitKind.RETURN));
        if (part == 0) {
            return new Change();
        }
        Instant now = deps.clock().instant();
        Debt less = debt.less(part, now);
        Entry entry =
                account.entry(Entry.Kind.OFFLINE_DEBT_RECOVERED, subject(debt) + "/" + less.recovered(), part, now);
        return BalanceChange.take(account.id(), DebitKind.RETURN, entry, debt.orderNo())
                .addTo(update(merchant, less, part, now));
    }

    private Change finishing(Job job) {
        var change = new Change();
        deps.jobs().finish(change, job);
        return change;
    }

    private Change update(MerchantId merchant, Debt debt, long part, Instant now) {
        Change change = DebtTable.update(merchant, debt, part);
        if (debt.status() != Debt.Status.OPEN) {
            deps.jobs().finish(change, job(merchant, debt));
            announce(change, merchant, debt.status() == Debt.Status.RECOVERED ? RECOVERED : WRITTEN_OFF, debt, now);
        }
        return change;
    }

    private void announce(Change change, MerchantId merchant, EventType<Debt> type, Debt debt, Instant now) {
        deps.webhooks().emit(change, type.of(merchant, "debt#" + debt.orderNo(), now, debt));
    }

    private static Job job(MerchantId merchant, Debt debt) {
        return Job.of(merchant, RECOVERY, RECOVERY, debt.accountNo(), debt.orderNo());
    }

    private static String subject(Debt debt) {
        return "offline_debt/" + debt.orderNo();
    }
}
