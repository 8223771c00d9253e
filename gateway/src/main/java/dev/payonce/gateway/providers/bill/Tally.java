package dev.payonce.gateway.providers.bill;

import dev.payonce.gateway.core.provider.Provider;
import java.time.LocalDate;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Passes rows on and adds them up, holding the file to one provider, one account and one day. */
final class Tally {
    private static final long MAX_VOLUME_FEN = 1L << 60;
    private static final int SPREADSHEET_DIGITS = 15;
    private static final Pattern ROUNDED = Pattern.compile("\\d{" + SPREADSHEET_DIGITS + "}0{5,}");

    private final Consumer<BillRow> consumer;
    private @Nullable Provider provider;
    private BillKind kind = BillKind.TRADES;
    private @Nullable String account;
    private @Nullable LocalDate date;
    private long rows;
    private long payments;
    private long paymentsFen;
    private long refunds;
    private long refundsFen;
    private long feesFen;
    private long others;
    private long othersFen;
    private long volumeFen;
    private long firstLine;
    private boolean everyRefRounded = true;

    Tally(Consumer<BillRow> consumer) {
        this.consumer = consumer;
    }

    /** Only UnionPay's bill comes in several parts. */
    void begin(Provider whose, BillKind what) {
        if (provider != null && (!provider.equals(Provider.named("unionpay")) || !whose.equals(provider))) {
            throw Damage.of("The file holds more than one bill. Give them one at a time.");
        }
        provider = whose;
        kind = what;
    }

    void account(long line, String id) {
        if (account != null && !account.equals(id)) {
            throw Damage.at(
                    line,
                    "the account is " + Damage.quote(id) + ", but before it was " + Damage.quote(account)
                            + ". A bill must be of one account.");
        }
        account = id;
    }

    /** A bill of more than one day, such as a month's, has no date. */
    void period(LocalDate first, LocalDate last) {
        if (date != null && !date.equals(first)) {
            throw Damage.of(
                    "The file holds the bills of both " + date + " and " + first + ". Give them one at a time.");
        }
        date = last.isAfter(first) ? null : first;
    }

    void add(BillRow row) {
        volumeFen += row.amount() + Math.abs(row.fee());
        if (volumeFen > MAX_VOLUME_FEN) {
            throw Damage.at(row.line(), "the amounts add up to more than any bill can hold.");
        }
        firstLine = rows++ == 0 ? row.line() : firstLine;
        everyRefRounded = everyRefRounded && ROUNDED.matcher(row.providerRef()).matches();
        feesFen += row.fee();
        BillRow.Kind what = row.kind();
        if (what == BillRow.Kind.PAYMENT) {
            payments++;
            paymentsFen += row.amount();
        } else if ((what == BillRow.Kind.REFUND || what == BillRow.Kind.REVERSAL) && !row.incoming()) {
            refunds++;
            refundsFen += row.amount();
        } else if (what == BillRow.Kind.FEE) {
            feesFen -= row.signedAmount();
        } else {
            others++;
            othersFen += row.signedAmount();
        }
        consumer.accept(row);
    }

    BillSummary summary() {
        if (provider == null) {
            throw Damage.notABill();
        }
        // One number can end in zeros by chance. A spreadsheet does it to them all.
        if (everyRefRounded && rows > 1) {
            throw Damage.at(
                    firstLine,
                    "from here on, a spreadsheet has rounded the provider's numbers to " + SPREADSHEET_DIGITS
                            + " digits. Use the file as it was downloaded.");
        }
        return new BillSummary(
                provider,
                kind,
                account,
                date,
                rows,
                payments,
                paymentsFen,
                refunds,
                refundsFen,
                feesFen,
                others,
                othersFen);
    }
}
