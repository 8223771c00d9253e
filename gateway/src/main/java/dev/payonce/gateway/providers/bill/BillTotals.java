package dev.payonce.gateway.providers.bill;

import static java.util.Objects.requireNonNull;

import dev.payonce.gateway.core.provider.Provider;
import dev.payonce.gateway.infra.file.BadFile;
import java.time.LocalDate;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Passes rows on and adds them up, holding the file to one provider, one account and one day. */
public final class BillTotals {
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

    BillTotals(Consumer<BillRow> consumer) {
        this.consumer = consumer;
    }

    /** Only a bill of records comes in several parts. */
    void begin(Provider whose, BillFormat format) {
        if (provider != null && !(format instanceof BillFormat.Records && whose.equals(provider))) {
            throw BadFile.of("The file holds more than one bill. Give them one at a time.");
        }
        provider = whose;
        kind = format.kind();
    }

    /** Whose bill is being read. */
    public Provider provider() {
        return requireNonNull(provider);
    }

    public void account(long line, String id) {
        if (account != null && !account.equals(id)) {
            throw BadFile.at(
                    line,
                    "the account is " + BadFile.quote(id) + ", but before it was " + BadFile.quote(account)
                            + ". A bill must be of one account.");
        }
        account = id;
    }

    /** A bill of more than one day, such as a month's, has no date. */
    public void period(LocalDate first, LocalDate last) {
        if (date != null && !date.equals(first)) {
            throw BadFile.of(
                    "The file holds the bills of both " + date + " and " + first + ". Give them one at a time.");
        }
        date = last.isAfter(first) ? null : first;
    }

    public void add(BillRow row) {
        volumeFen += row.amount() + Math.abs(row.fee());
        if (volumeFen > MAX_VOLUME_FEN) {
            throw BadFile.at(row.line(), "the amounts add up to more than any bill can hold.");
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

    /** Empty if no bill was found. */
    Optional<BillSummary> summary() {
        if (provider == null) {
            return Optional.empty();
        }
        // One number can end in zeros by chance. A spreadsheet does it to them all.
        if (everyRefRounded && rows > 1) {
            throw BadFile.at(
                    firstLine,
                    "from here on, a spreadsheet has rounded the provider's numbers to " + SPREADSHEET_DIGITS
                            + " digits. Use the file as it was downloaded.");
        }
        return Optional.of(new BillSummary(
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
                othersFen));
    }
}
