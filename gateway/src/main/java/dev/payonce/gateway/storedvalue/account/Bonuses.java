package dev.payonce.gateway.storedvalue.account;

import dev.payonce.gateway.core.ledger.Entry;
import dev.payonce.gateway.infra.database.Change;
import dev.payonce.gateway.infra.value.Money;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Instant;

/**
 * A bonus (赠送金) follows the holder's own money: it is spent in proportion to it, and is taken back when that money
 * leaves. Every share is rounded so that no series of small steps turns bonus into the holder's own money.
 */
public final class Bonuses {

    private Bonuses() {}

    /** {@code cause} is the ledger's subject for whatever gives the bonus. */
    static BalanceChange given(AccountId id, Money bonus, String cause, String reference, Instant now) {
        return BalanceChange.credit(id, id.entry(Entry.Kind.BONUS, subject(cause), bonus, now), reference)
                .withBonus(bonus.minor());
    }

    /**
     * Takes back the share of the bonus that goes with {@code leaving}, which is withdrawn or transferred. Otherwise the
     * holder could take their money away, spend the bonus alone, and bring the money back for a refund.
     */
    public static void forfeit(
            Change change, Account account, long leaving, String cause, String reference, Instant now) {
        long share = goingWith(account, leaving);
        if (share > 0) {
            Entry entry = account.entry(Entry.Kind.BONUS_TAKEN_BACK, subject(cause), share, now);
            BalanceChange.takeBonus(account.id(), entry, reference).addTo(change);
        }
    }

    /** The share of the account's bonus that goes with this much of its balance. */
    static long goingWith(Account account, long leaving) {
        return leaving >= account.balance() ? account.bonus() : shareUp(account.bonus(), leaving, account.balance());
    }

    /** Money that repays credit leaves no balance for its bonus to be spent beside. */
    static void requireNoCreditInUse(Account account) {
        if (account.creditUsed() > 0) {
            throw AccountProblems.CREDIT_IN_USE.refuse(
                    "The account owes " + account.creditUsed() + ". Repay that with a top-up that has no bonus.");
        }
    }

    /** The bonus that goes with a refund. It is the running total that is rounded, so the parts add up to it all. */
    public static long ofRefund(long bonus, long price, long refundedBefore, long refund) {
        return shareUp(bonus, refundedBefore + refund, price) - shareUp(bonus, refundedBefore, price);
    }

    static String subject(String cause) {
        return "bonus/" + cause;
    }

    static long shareDown(long total, long part, long whole) {
        return share(total, part, whole, RoundingMode.DOWN);
    }

    private static long shareUp(long total, long part, long whole) {
        return share(total, part, whole, RoundingMode.UP);
    }

    private static long share(long total, long part, long whole, RoundingMode rounding) {
        return BigDecimal.valueOf(total)
                .multiply(BigDecimal.valueOf(part))
                .divide(BigDecimal.valueOf(whole), 0, rounding)
                .longValueExact();
    }
}
