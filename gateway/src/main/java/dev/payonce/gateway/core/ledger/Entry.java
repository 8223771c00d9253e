package dev.payonce.gateway.core.ledger;

import static java.util.Objects.requireNonNull;

import dev.payonce.gateway.core.instruction.Instruction;
import dev.payonce.gateway.core.instruction.InstructionNo;
import dev.payonce.gateway.core.provider.Provider;
import dev.payonce.gateway.infra.database.Bulk;
import dev.payonce.gateway.infra.database.Change;
import dev.payonce.gateway.infra.database.SqlFile;
import dev.payonce.gateway.infra.value.MerchantId;
import dev.payonce.gateway.infra.value.Money;
import dev.payonce.gateway.infra.value.Names;
import java.time.Instant;
import java.util.Arrays;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * One debit and its equal credit. A subject can cause each kind once.
 *
 * @param subject an instruction's number, or else a type and an id with a slash between them, such as {@code bill/7}
 * @param providerAccount from {@link #providerAccount(Provider, String)}; needed only if the kind touches one
 */
public record Entry(
        MerchantId merchant,
        String subject,
        Kind kind,
        @Nullable String providerAccount,
        Money amount,
        Instant postedAt) {
    /** Every way that money moves between accounts. */
    public enum Kind {
        PAYMENT(Account.PROVIDER, Account.MERCHANT),
        REFUND_RESERVED(Account.MERCHANT, Account.REFUNDS_RESERVED),
        REFUND(Account.REFUNDS_RESERVED, Account.PROVIDER),
        REFUND_RELEASED(Account.REFUNDS_RESERVED, Account.MERCHANT),
        PAYOUT_RESERVED(Account.MERCHANT, Account.PAYOUTS_RESERVED),
        PAYOUT(Account.PAYOUTS_RESERVED, Account.PROVIDER),
        PAYOUT_RELEASED(Account.PAYOUTS_RESERVED, Account.MERCHANT),
        PAYOUT_RETURNED(Account.PROVIDER, Account.MERCHANT),
        OWN_PAYOUT_RESERVED(Account.OWN_FUNDS, Account.PAYOUTS_RESERVED),
        OWN_PAYOUT_RELEASED(Account.PAYOUTS_RESERVED, Account.OWN_FUNDS),
        OWN_PAYOUT_RETURNED(Account.PROVIDER, Account.OWN_FUNDS),
        PROVIDER_FEE(Account.PROVIDER_FEES, Account.PROVIDER),
        COUPON(Account.MERCHANT, Account.PROVIDER),
        COUPON_IN_YUAN(Account.FX_POSITION, Account.PROVIDER),
        COUPON_CONVERTED(Account.MERCHANT, Account.FX_POSITION),
        STRAY_COUPON(Account.WRITE_OFFS, Account.PROVIDER),
        DIFFERENCE(Account.PROVIDER, Account.SUSPENSE),
        DIFFERENCE_WITHDRAWN(Account.SUSPENSE, Account.PROVIDER),
        DIFFERENCE_TO_MERCHANT(Account.SUSPENSE, Account.MERCHANT),
        DIFFERENCE_WRITTEN_OFF(Account.SUSPENSE, Account.WRITE_OFFS),
        MERCHANT_FEE(Account.MERCHANT, Account.FEE_INCOME),
        FEE_TO_INVOICE(Account.FEES_TO_INVOICE, Account.MERCHANT),
        PAID_DIRECTLY(Account.MERCHANT, Account.OWN_FUNDS),
        TOP_UP(Account.OWN_FUNDS, Account.PROVIDER),
        TOP_UP_REFUNDED(Account.PROVIDER, Account.OWN_FUNDS),
        TOP_UP_RESTORED(Account.OWN_FUNDS, Account.PROVIDER),
        BONUS(Account.BONUSES, Account.PROVIDER),
        BONUS_TAKEN_BACK(Account.PROVIDER, Account.BONUSES),
        BONUS_RESTORED(Account.BONUSES, Account.PROVIDER),
        CAPTURE(Account.PROVIDER, Account.OWN_FUNDS),
        WITHDRAWAL(Account.PROVIDER, Account.OWN_FUNDS),
        HANDED_BACK(Account.PROVIDER, Account.OWN_FUNDS),
        OFFLINE_DEBT(Account.OFFLINE_DEBTS, Account.PROVIDER),
        OFFLINE_DEBT_RECOVERED(Account.PROVIDER, Account.OFFLINE_DEBTS),
        OFFLINE_DEBT_WRITTEN_OFF(Account.OWN_FUNDS, Account.OFFLINE_DEBTS),
        FX_RECEIVED(Account.MERCHANT, Account.FX_POSITION),
        FX_MARGIN(Account.FX_POSITION, Account.FX_MARGIN),
        FX_OWED(Account.FX_POSITION, Account.MERCHANT),
        FX_REFUND_FUNDED(Account.FX_POSITION, Account.MERCHANT),
        FX_REFUND_RELEASED(Account.MERCHANT, Account.FX_POSITION),
        FX_REFUNDED(Account.MERCHANT, Account.FX_POSITION),
        FX_MARGIN_RETURNED(Account.FX_MARGIN, Account.FX_POSITION),
        FX_REMITTED(Account.MERCHANT, Account.FX_POSITION),
        FX_BOUGHT(Account.FX_POSITION, Account.BANK),
        TRANSFER_OUT(Account.PROVIDER, Account.TRANSFERS),
        TRANSFER_IN(Account.TRANSFERS, Account.PROVIDER),
        PAID_TO_PEER(Account.PROVIDER, Account.OWN_FUNDS),
        PAID_BY_PEER(Account.OWN_FUNDS, Account.PROVIDER),
        STRAY(Account.PROVIDER, Account.OWED_TO_PAYERS),
        STRAY_RETURNED(Account.OWED_TO_PAYERS, Account.PROVIDER);

        private final Account debit;
        private final Account credit;

        Kind(Account debit, Account credit) {
            this.debit = debit;
            this.credit = credit;
        }

        private String asSqlRow() {
            return "('%s', '%s', '%s')".formatted(Names.of(this), Names.of(debit), Names.of(credit));
        }
    }

    private enum Account {
        /** What a provider holds for us. There is one for each provider account. */
        PROVIDER,
        /** What providers have kept, as their bills print it. */
        PROVIDER_FEES,
        /** Differences from the providers' bills that are not yet explained. */
        SUSPENSE,
        /** Differences that are not the merchant's to gain or lose. */
        WRITE_OFFS,
        /** What the merchant has earned and has not yet been settled. */
        MERCHANT,
        REFUNDS_RESERVED,
        PAYOUTS_RESERVED,
        /** Joins a transfer's two entries, which are committed together. It is always zero. */
        TRANSFERS,
        /** What providers have paid directly into the merchant's own accounts, less what it has paid out of them. */
        OWN_FUNDS,
        /** The fees that the merchant has been charged. */
        FEE_INCOME,
        /** Fees beyond the provider's own, on money that the provider paid the merchant directly. */
        FEES_TO_INVOICE,
        /** The yuan that conversions have brought in and, in each other currency, what is owed for them. */
        FX_POSITION,
        /** What payers have paid beyond the bare exchange rate. */
        FX_MARGIN,
        /** The yuan that the operator's bank has taken for remittances. */
        BANK,
        /** What holders owe for IOUs that their allowances did not cover. */
        OFFLINE_DEBTS,
        /** What the merchant has given to accounts as bonuses, and has not taken back. */
        BONUSES,
        /** Money that arrived when nobody wanted it. */
        OWED_TO_PAYERS
    }

    private static final Bulk<Entry> INSERT = Bulk.of(Entry.class)
            .bigint("merchant_id", Entry::merchant)
            .text("subject", Entry::subject)
            .text("kind", Entry::kind)
            .text("debit", entry -> entry.name(entry.kind().debit))
            .text("credit", entry -> entry.name(entry.kind().credit))
            .bigint("amount", entry -> entry.amount().minor())
            .text("currency", entry -> entry.amount().currency())
            .time("posted_at", Entry::postedAt)
            .insertInto("ledger_entry");

    /** SQL that posts many entries in one statement. Its file says how they are given. */
    public static final String POST_ENTRIES = SqlFile.of(Entry.class, "post-entries")
            .replace("<kinds>", Arrays.stream(Kind.values()).map(Kind::asSqlRow).collect(Collectors.joining(", ")));

    public static Entry of(Kind kind, Instruction instruction, Instant now) {
        InstructionNo no = instruction.no();
        String account = providerAccount(
                instruction.route().provider(), instruction.route().payee());
        return new Entry(no.merchant(), no.value(), kind, account, instruction.amount(), now);
    }

    /** The ledger's name for what a provider holds in one account. */
    public static String providerAccount(Provider provider, String payee) {
        return "provider:" + provider.name() + ":" + payee;
    }

    /** Balances are sums over entries. No row holds one, so payments never queue for it. */
    public void post(Change change) {
        change.add(INSERT, this);
    }

    private String name(Account account) {
        return account == Account.PROVIDER ? requireNonNull(providerAccount) : Names.of(account);
    }
}
