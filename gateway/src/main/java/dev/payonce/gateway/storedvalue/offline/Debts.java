package dev.payonce.gateway.storedvalue.offline;

import dev.payonce.gateway.acquiring.payment.Payment;
import dev.payonce.gateway.acquiring.payment.PaymentExtension;
import dev.payonce.gateway.core.ledger.Entry;
import dev.payonce.gateway.core.webhook.Event;
import dev.payonce.gateway.infra.database.Change;
import dev.payonce.gateway.infra.database.OptimisticRetry;
import dev.payonce.gateway.infra.job.Job;
import dev.payonce.gateway.infra.value.Created;
import dev.payonce.gateway.infra.value.MerchantId;
import dev.payonce.gateway.infra.value.Money;
import dev.payonce.gateway.infra.value.Names;
import dev.payonce.gateway.infra.value.Refusal;
import dev.payonce.gateway.storedvalue.account.Account;
import dev.payonce.gateway.storedvalue.account.AccountId;
import dev.payonce.gateway.storedvalue.account.BalanceChange;
import dev.payonce.gateway.storedvalue.account.DebitKind;
import java.time.Duration;
import java.time.Instant;
import java.util.Currency;
import java.util.Map;
import java.util.Optional;

/** Records debts, takes each back from its account's own balance as soon as there is any, and writes them off. */
public final class Debts implements PaymentExtension {
    private static final String RECOVERY = "offline-debt";
    /** Only a safety net: money that reaches the account makes the job due at once. */
    private static final Duration LOOK_AGAIN = Duration.ofMinutes(10);

    public final DebtTable table;

    private final Dependencies around;

    Debts(Dependencies around) {
        table = new DebtTable(around.database());
        this.around = around;
        around.jobs().handle(RECOVERY, this::recover);
    }

    /** Lends the account this much, in the change that charges it. */
    void record(Change change, Device device, String orderNo, long amount, Instant now) {
        MerchantId merchant = device.merchant();
        Debt debt = Debt.open(orderNo, device, amount, now);
        DebtTable.insert(change, merchant, debt);
        Entry loan = device.account().entry(Entry.Kind.OFFLINE_DEBT, subject(debt), device.money(amount), now);
        BalanceChange.credit(device.account(), loan, orderNo).addTo(change);
        around.jobs().schedule(change, job(merchant, debt), Duration.ZERO);
        announce(change, merchant, "recorded", debt, now);
    }

    /** For whatever must wait until the account has repaid. */
    public void requireNoneOpen(AccountId account) {
        if (table.anyOpen(account)) {
            throw Refusal.conflict("debt_open", "The account has an offline debt. Top it up first, or write it off.");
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
            throw new Refusal(Refusal.Kind.CONFLICT, "exceeds_payment", message, Map.of("field", "amount"));
        }
    }

    /** The merchant bears what is left, and nothing more is taken from the account. */
    public Created<Debt> writeOff(MerchantId merchant, String orderNo, String by, String why) {
        return OptimisticRetry.untilWon(() -> {
            Debt debt = table.get(merchant, orderNo);
            if (debt.status() == Debt.Status.RECOVERED) {
                throw Refusal.conflict("debt_recovered", "This debt has been recovered.");
            }
            if (debt.status() == Debt.Status.WRITTEN_OFF) {
                return Optional.of(new Created<>(debt, true));
            }
            Instant now = around.clock().instant();
            Debt ended = debt.writtenOff(by, why, now);
            Change change = update(merchant, ended, 0, now);
            var left = new Money(debt.left(), Currency.getInstance(debt.currency()));
            new Entry(merchant, subject(debt), Entry.Kind.OFFLINE_DEBT_WRITTEN_OFF, null, left, now).post(change);
            return around.commits().commit(change, new Created<>(ended, false));
        });
    }

    /** The job is put off before the account is read, so money that comes in meanwhile brings it forward again. */
    private void recover(Job job) {
        around.jobs().postpone(job, LOOK_AGAIN);
        OptimisticRetry.untilWon(() -> {
            Debt debt = table.get(job.merchant(), job.argument(1));
            Change change = debt.status() == Debt.Status.OPEN ? recovery(job.merchant(), debt) : finishing(job);
            return around.commits().commit(change, debt);
        });
    }

    private Change recovery(MerchantId merchant, Debt debt) {
        Account account = around.accounts().get(new AccountId(merchant, debt.accountNo()));
        long part = Math.min(debt.left(), account.available(DebitKind.RETURN));
        if (part == 0) {
            return new Change();
        }
        Instant now = around.clock().instant();
        Debt less = debt.less(part, now);
        Entry entry =
                account.entry(Entry.Kind.OFFLINE_DEBT_RECOVERED, subject(debt) + "/" + less.recovered(), part, now);
        return BalanceChange.take(account.id(), DebitKind.RETURN, entry, debt.orderNo())
                .addTo(update(merchant, less, part, now));
    }

    private Change finishing(Job job) {
        var change = new Change();
        around.jobs().finish(change, job);
        return change;
    }

    private Change update(MerchantId merchant, Debt debt, long part, Instant now) {
        Change change = DebtTable.update(merchant, debt, part);
        if (debt.status() != Debt.Status.OPEN) {
            around.jobs().finish(change, job(merchant, debt));
            announce(change, merchant, Names.of(debt.status()), debt, now);
        }
        return change;
    }

    private void announce(Change change, MerchantId merchant, String what, Debt debt, Instant now) {
        around.webhooks().emit(change, Event.of(merchant, "offline_debt." + what, "debt#" + debt.orderNo(), now, debt));
    }

    private static Job job(MerchantId merchant, Debt debt) {
        return Job.of(merchant, RECOVERY, RECOVERY, debt.accountNo(), debt.orderNo());
    }

    private static String subject(Debt debt) {
        return "offline_debt/" + debt.orderNo();
    }
}
