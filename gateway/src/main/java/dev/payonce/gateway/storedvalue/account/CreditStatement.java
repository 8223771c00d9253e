package dev.payonce.gateway.storedvalue.account;

import dev.payonce.gateway.infra.schema.SchemaName;
import java.time.LocalDate;
import java.time.YearMonth;
import java.util.Currency;

/**
 * What an account owed at the end of a month. It includes whatever earlier statements left unpaid.
 *
 * @param lastLine of the account's own statement, the last that this covers
 * @param opening owed at the start of the month; negative for a balance
 * @param repaid all that has been paid in since the month ended, whether or not this needed it
 * @param fellDue whether its due date has been passed
 */
public record CreditStatement(
        AccountId account,
        YearMonth month,
        Currency currency,
        long lastLine,
        long opening,
        long paidIn,
        long paidOut,
        long repaid,
        LocalDate issuedOn,
        LocalDate dueOn,
        boolean fellDue) {

    /** Follows from the amounts and the due date, so it is never stored. */
    public enum Status {
        OPEN,
        OVERDUE,
        REPAID
    }

    /**
     * What an account owed at the end of a month. All amounts are in minor units.
     *
     * @param accountNo The account that owes.
     * @param month The month that the statement covers, in Beijing time, such as 2027-01.
     * @param status `repaid` once nothing is left, and `overdue` if something is left after `due_on`.
     * @param currency The currency of the account that owes.
     * @param opening What was owed when the month began. Negative for a balance.
     * @param paidOut What left the account during the month.
     * @param paidIn What came into the account during the month.
     * @param amountDue `opening` + `paid_out` - `paid_in`. It includes what earlier statements left unpaid.
     * @param amountLeft `amount_due`, less all that has been paid in since.
     * @param issuedOn The day when the statement was issued.
     * @param dueOn The last day to repay.
     * @param lastLine The last line of the account's own statement that this covers.
     */
    @SchemaName("CreditStatement")
    public record View(
            String accountNo,
            YearMonth month,
            Status status,
            Currency currency,
            long opening,
            long paidOut,
            long paidIn,
            long amountDue,
            long amountLeft,
            LocalDate issuedOn,
            LocalDate dueOn,
            long lastLine) {}

    long due() {
        return opening + paidOut - paidIn;
    }

    long left() {
        return Math.max(due() - repaid, 0);
    }

    CreditStatement pastDue() {
        return new CreditStatement(
                account, month, currency, lastLine, opening, paidIn, paidOut, repaid, issuedOn, dueOn, true);
    }

    public View view() {
        Status unpaid = fellDue ? Status.OVERDUE : Status.OPEN;
        return new View(
                account.accountNo(),
                month,
                left() == 0 ? Status.REPAID : unpaid,
                currency,
                opening,
                paidOut,
                paidIn,
                due(),
                left(),
                issuedOn,
                dueOn,
                lastLine);
    }
}
