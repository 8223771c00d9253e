package dev.payonce.gateway.storedvalue.account;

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

    /** As the API and webhooks show it. */
    public record View(
            String accountNo,
            String month,
            Status status,
            String currency,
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
                month.toString(),
                left() == 0 ? Status.REPAID : unpaid,
                currency.getCurrencyCode(),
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
