package dev.payonce.gateway.storedvalue.account;

import static java.util.Objects.requireNonNullElse;

import dev.payonce.gateway.acquiring.payment.Extras;
import dev.payonce.gateway.acquiring.payment.PayRequest;
import dev.payonce.gateway.acquiring.payment.Payment;
import dev.payonce.gateway.acquiring.payment.PaymentExtension;
import dev.payonce.gateway.acquiring.payment.PaymentRequest;
import dev.payonce.gateway.acquiring.payment.PaymentTable;
import dev.payonce.gateway.acquiring.payment.PaymentView;
import dev.payonce.gateway.acquiring.payment.Sale;
import dev.payonce.gateway.acquiring.payment.Status;
import dev.payonce.gateway.acquiring.voucher.VoucherExtension;
import dev.payonce.gateway.core.api.Scope;
import dev.payonce.gateway.core.instruction.Instruction;
import dev.payonce.gateway.core.instruction.State;
import dev.payonce.gateway.core.ledger.Entry;
import dev.payonce.gateway.core.provider.Provider;
import dev.payonce.gateway.infra.database.Bulk;
import dev.payonce.gateway.infra.database.Change;
import dev.payonce.gateway.infra.database.Database;
import dev.payonce.gateway.infra.schema.AddsTo;
import dev.payonce.gateway.infra.schema.BusinessNumber;
import dev.payonce.gateway.infra.schema.DescribedAs;
import dev.payonce.gateway.infra.schema.Keywords;
import dev.payonce.gateway.infra.schema.MoreFields;
import dev.payonce.gateway.infra.schema.OmitIfNull;
import dev.payonce.gateway.infra.schema.SchemaName;
import dev.payonce.gateway.infra.value.Money;
import dev.payonce.gateway.infra.value.ProblemCode;
import dev.payonce.gateway.infra.value.Refusal;
import java.time.Instant;
import java.util.List;
import java.util.function.Predicate;
import org.hibernate.validator.constraints.Range;
import org.jspecify.annotations.Nullable;

/**
 * Tops an account up, or repays its credit, in the commit that makes a payment paid. A refund of that payment takes the
 * money and its bonus out of the account before it is sent, so the payer never has it in both places.
 */
public record TopUpPayments(AccountTable accounts, Database database) implements PaymentExtension {
    /** The account that the payment tops up. Present only for a top-up. */
    @AddsTo(PaymentView.class)
    public static final Extras.Key<Target> TOP_UP = new Extras.Key<>("top_up", Target.class);

    private static final Bulk<Payment> MARK = PaymentTable.marking("top_up");
    private static final String SPENT = "/spent";

    /**
     * The account that is credited with a payment's amount once it is paid.
     *
     * @param accountNo The account to credit.
     * @param bonus Given with the top-up, and taken back with its refunds, in minor units. Sending one needs the scope `stored_value`.
     */
    @SchemaName("TopUpTarget")
    public record Target(
            @BusinessNumber String accountNo,

            @DescribedAs(Long.class)
            @Keywords("{'minimum':0}")
            @Range(min = 0, max = Money.MAX_MINOR)
            @OmitIfNull
            @Nullable
            Long bonus) {
        /** A bonus of nothing is no bonus. */
        Target checked(Predicate<Scope> callerHas) {
            if (bonus == null || bonus == 0) {
                return new Target(accountNo, null);
            }
            if (!callerHas.test(Scope.STORED_VALUE)) {
                throw ProblemCode.FORBIDDEN.refuse("top_up.bonus needs a key with the scope stored_value.");
            }
            return this;
        }
    }

    /**
     * A payment's top-up.
     *
     * @param topUp Makes the payment a top-up of this account.
     */
    @AddsTo(PaymentRequest.class)
    @SchemaName("TopUpFields")
    record Fields(@Nullable Target topUp) {}

    @Override
    public Sale read(MoreFields more, Predicate<Scope> callerHas, Sale sale) {
        return more.takeIfSent(Fields.class)
                .map(Fields::topUp)
                .map(sent -> sale.with(TOP_UP, sent.checked(callerHas)))
                .orElse(sale);
    }

    @Override
    public Sale admit(PayRequest request, Sale sale, Instant now) {
        sale.extras().get(TOP_UP).ifPresent(target -> {
            requireNoVoucher(sale);
            Account account = accounts.get(new AccountId(request.id().merchant(), target.accountNo()));
            if (!account.currency().equals(sale.amount().currency())) {
                throw Decline.CURRENCY_MISMATCH.refusal();
            }
            requireTakes(account, target);
        });
        return sale;
    }

    @Override
    public void requireSame(Sale recorded, Sale requested) {
        requested.extras().get(TOP_UP).ifPresent(_ -> requireNoVoucher(requested));
        Refusal.unlessSame("top_up", describe(recorded), describe(requested));
    }

    @Override
    public void follow(Change change, Payment before, Payment after, Instant now) {
        Target target = after.sale().extras().get(TOP_UP).orElse(null);
        if (target == null) {
            return;
        }
        if (before.version() == 0) {
            change.add(MARK, after);
        }
        var id = new AccountId(after.id().merchant(), target.accountNo());
        String orderNo = after.id().orderNo().value();
        if (after.attempts().size() > before.attempts().size()) {
            admitAttempt(id, target, after.attempts().getLast());
        }
        if (after.status() == Status.PAID && before.status() != Status.PAID) {
            Entry entry = id.entry(
                    Entry.Kind.TOP_UP, "top_up_payment/" + orderNo, after.sale().amount(), now);
            BalanceChange.credit(id, entry, orderNo)
                    .noted(after.sale().subject())
                    .addTo(change);
            if (target.bonus() != null) {
                var bonus = new Money(target.bonus(), entry.amount().currency());
                Bonuses.given(id, bonus, entry.subject(), orderNo, now).addTo(change);
            }
        }
        for (Instruction refund : after.refunds()) {
            State was = before.instruction(refund.no()).map(Instruction::state).orElse(null);
            String subject = "top_up_refund/" + refund.no();
            if (was == null) {
                long price = after.sale().amount().minor();
                long amount = refund.statedAmount().minor();
                long bonus = Bonuses.ofRefund(
                        requireNonNullElse(target.bonus(), 0L), price, price - before.refundable(), amount);
                takeBack(change, accounts.get(id), subject, orderNo, amount, bonus, now);
            }
            if (refund.state() == State.FAILED && was != State.FAILED) {
                Entry entry = id.entry(Entry.Kind.TOP_UP_RESTORED, subject, refund.statedAmount(), now);
                BalanceChange.credit(id, entry, orderNo).addTo(change);
                restoreBonus(change, id, subject, orderNo, now);
            }
        }
    }

    /**
     * Takes the top-up's own bonus, or the share that a withdrawal would take if that is more. Bonus that has already been
     * spent is made good from the balance, so a refund leaves no purchase unpaid for.
     */
    private static void takeBack(
            Change change, Account account, String subject, String orderNo, long amount, long bonus, Instant now) {
        long unspent = Math.clamp(bonus, Bonuses.goingWith(account, amount), account.bonus());
        long spent = Math.max(bonus - account.bonus(), 0);
        if (amount + spent > account.available(DebitKind.RETURN)) {
            throw AccountProblems.INSUFFICIENT_FUNDS.refuse(
                    "This refund needs %d of the account's balance, and %d is available."
                            .formatted(amount + spent, account.available(DebitKind.RETURN)));
        }
        BalanceChange.take(
                        account.id(),
                        DebitKind.RETURN,
                        account.entry(Entry.Kind.TOP_UP_REFUNDED, subject, amount, now),
                        orderNo)
                .addTo(change);
        if (unspent > 0) {
            Entry entry = account.entry(Entry.Kind.BONUS_TAKEN_BACK, Bonuses.subject(subject), unspent, now);
            BalanceChange.takeBonus(account.id(), entry, orderNo).addTo(change);
        }
        if (spent > 0) {
            Entry entry = account.entry(Entry.Kind.BONUS_TAKEN_BACK, Bonuses.subject(subject) + SPENT, spent, now);
            BalanceChange.take(account.id(), DebitKind.RETURN, entry, orderNo).addTo(change);
        }
    }

    /** Puts back what {@link #takeBack} took for the bonus, each part where it came from. */
    private void restoreBonus(Change change, AccountId id, String subject, String orderNo, Instant now) {
        String own = Bonuses.subject(subject);
        List<Entry> restored = database.select(
                        "SELECT * FROM ledger_entry WHERE merchant_id = ? AND subject IN (?, ?) AND kind = 'bonus_taken_back'",
                        id.merchant(),
                        own,
                        own + SPENT)
                .list(row -> id.entry(Entry.Kind.BONUS_RESTORED, row.text("subject"), row.money("amount"), now));
        for (Entry entry : restored) {
            BalanceChange.credit(id, entry, orderNo)
                    .withBonus(entry.subject().equals(own) ? entry.amount().minor() : 0)
                    .addTo(change);
        }
    }

    /** Paid from an account, a top-up would turn credit into balance, or repay a statement with more credit. */
    @Override
    public boolean allows(Sale sale, Provider provider) {
        return !provider.isInHouse() || sale.extras().get(TOP_UP).isEmpty();
    }

    private void admitAttempt(AccountId id, Target target, Instruction attempt) {
        if (attempt.route().provider().isInHouse()) {
            throw AccountProblems.TOP_UP_FROM_ACCOUNT.refuse("A top-up cannot be paid from an account.");
        }
        requireTakes(accounts.get(id), target);
    }

    private static void requireNoVoucher(Sale sale) {
        if (sale.extras().get(VoucherExtension.CODE).isPresent()) {
            throw Refusal.invalid("voucher_code", "cannot pay for a top_up, which could be handed back as cash");
        }
    }

    private static void requireTakes(Account account, Target target) {
        account.requireOpen();
        if (target.bonus() != null) {
            Bonuses.requireNoCreditInUse(account);
        }
    }

    private static String describe(Sale sale) {
        return sale.extras()
                .get(TOP_UP)
                .map(target -> "account " + target.accountNo()
                        + (target.bonus() == null ? "" : " with bonus " + target.bonus()))
                .orElse("none");
    }
}
