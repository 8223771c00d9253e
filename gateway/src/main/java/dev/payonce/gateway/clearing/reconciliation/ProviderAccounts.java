package dev.payonce.gateway.clearing.reconciliation;

import dev.payonce.gateway.core.instruction.InstructionNo;
import dev.payonce.gateway.infra.database.Database;
import dev.payonce.gateway.infra.database.Row;
import dev.payonce.gateway.infra.value.Beijing;
import dev.payonce.gateway.infra.value.MerchantId;
import dev.payonce.gateway.infra.value.ProblemCode;
import dev.payonce.gateway.infra.value.Refusal;
import dev.payonce.gateway.providers.bill.BillRow;
import dev.payonce.gateway.providers.bill.BillSummary;
import dev.payonce.gateway.providers.channel.Channel;
import dev.payonce.gateway.providers.channel.Channels;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Which provider accounts a merchant has, and whose a bill is. */
public record ProviderAccounts(Channels channels, Database database) {
    /** A provider's clock may be a little ahead of its own cut. */
    private static final Duration CUT_TOLERANCE = Duration.ofHours(1);

    List<ProviderAccount> of(MerchantId merchant) {
        return channels.of(merchant).stream()
                .map(channel -> ProviderAccount.of(merchant, channel))
                .distinct()
                .toList();
    }

    /** The primary first. */
    List<Channel> channels(ProviderAccount account) {
        return channels.of(account.merchant()).stream()
                .filter(channel ->
                        ProviderAccount.of(account.merchant(), channel).equals(account))
                .toList();
    }

    @Nullable
    Integer feeRateBp(ProviderAccount account) {
        return channels(account).stream()
                .map(Channel::feeRateBp)
                .filter(Objects::nonNull)
                .findFirst()
                .orElse(null);
    }

    /** Leaves out the rows of other merchants here who share one of the merchant's accounts: each imports its own. */
    Predicate<BillRow> concerning(MerchantId merchant) {
        Set<MerchantId> sharers = database.snapshot(handle -> handle.select("""
                        SELECT other.merchant_id FROM channel own JOIN channel other USING (provider, payee)
                        WHERE own.merchant_id = ? AND other.merchant_id <> own.merchant_id""", merchant.value())
                .map(Row.mapper(Row::merchant))
                .set());
        return row -> sharers.isEmpty()
                || InstructionNo.parse(row.no())
                        .filter(no -> sharers.contains(no.merchant()))
                        .isEmpty();
    }

    /** The account that the file is of. Refuses a file that is of none of the merchant's, or not of the one claimed. */
    ProviderAccount identify(IncomingBill incoming, BillSummary file) {
        String provider = file.provider().name();
        String named = agreed("account", incoming.account(), file.account());
        List<ProviderAccount> candidates = of(incoming.merchant()).stream()
                .filter(account ->
                        account.provider().equals(file.provider()) && (named == null || named.equals(account.payee())))
                .toList();
        if (candidates.isEmpty()) {
            throw mismatch(
                    "account",
                    "The file is of %s, which is not this merchant's."
                            .formatted(named == null ? "a " + provider + " account" : provider + " account " + named));
        }
        if (candidates.size() > 1) {
            throw Refusal.invalid("account", "is required: the file names none, and there are several at " + provider);
        }
        return candidates.getFirst();
    }

    /** The business day that the file is of. A row's time cannot say which that is, but can rule one out. */
    static LocalDate date(IncomingBill incoming, ProviderAccount account, Staging.Staged file) {
        LocalDate date = agreed("date", incoming.date(), file.summary().date());
        if (date == null) {
            throw Refusal.invalid("date", "is required: this file does not say which business day it is of");
        }
        if (file.latest().isAfter(account.endOf(date).plus(CUT_TOLERANCE))) {
            throw mismatch(
                    "date",
                    "The file cannot be of %s: it has a row of %s.".formatted(date, Beijing.date(file.latest())));
        }
        return date;
    }

    /** Refuses a file that prints no date, if its rows are those of a day before the one claimed. */
    static void requireNotEarlier(ProviderAccount account, LocalDate date, Staging.Staged file) {
        Instant start = account.endOf(date.minusDays(1));
        if (file.summary().date() == null
                && file.latest().isBefore(start)
                && file.earliest().isBefore(start.minus(CUT_TOLERANCE))) {
            throw mismatch(
                    "date",
                    "The file cannot be of %s: its last row is of %s.".formatted(date, Beijing.date(file.latest())));
        }
    }

    private static <T> @Nullable T agreed(String field, @Nullable T claimed, @Nullable T printed) {
        if (claimed != null && printed != null && !claimed.equals(printed)) {
            throw mismatch(field, "The file's %s is %s, not %s.".formatted(field, printed, claimed));
        }
        return printed == null ? claimed : printed;
    }

    private static Refusal mismatch(String field, String message) {
        ProblemCode code =
                field.equals("date") ? ReconciliationProblems.WRONG_DATE : ReconciliationProblems.WRONG_ACCOUNT;
        return code.refuse(field, message);
    }
}
