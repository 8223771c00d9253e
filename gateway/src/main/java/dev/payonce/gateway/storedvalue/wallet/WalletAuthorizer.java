package dev.payonce.gateway.storedvalue.wallet;

import static java.util.Objects.requireNonNull;

import dev.payonce.gateway.acquiring.payment.PaymentId;
import dev.payonce.gateway.acquiring.payment.PaymentTable;
import dev.payonce.gateway.acquiring.payment.PaymentViews;
import dev.payonce.gateway.core.instruction.Dispatch;
import dev.payonce.gateway.core.instruction.InHouseAnswer;
import dev.payonce.gateway.core.instruction.Instruction;
import dev.payonce.gateway.core.instruction.InstructionRequest;
import dev.payonce.gateway.core.instruction.Outcome;
import dev.payonce.gateway.core.instruction.ProviderReport;
import dev.payonce.gateway.core.instruction.ReportedTerms;
import dev.payonce.gateway.core.instruction.State;
import dev.payonce.gateway.core.ledger.Entry;
import dev.payonce.gateway.infra.database.Change;
import dev.payonce.gateway.infra.value.Fund;
import dev.payonce.gateway.infra.value.MerchantId;
import dev.payonce.gateway.infra.value.OrderNo;
import dev.payonce.gateway.providers.connector.Protocol;
import dev.payonce.gateway.storedvalue.account.Account;
import dev.payonce.gateway.storedvalue.account.AccountId;
import dev.payonce.gateway.storedvalue.account.AccountTable;
import dev.payonce.gateway.storedvalue.account.BalanceChange;
import dev.payonce.gateway.storedvalue.account.Bonuses;
import dev.payonce.gateway.storedvalue.account.DebitKind;
import dev.payonce.gateway.storedvalue.account.Decline;
import java.net.URI;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;

/** The accounts' answers to charges and refunds. It only reads: the money moves in the payment's own commit. */
public record WalletAuthorizer(
        AccountTable accounts,
        PaymentTable payments,
        PayCodes codes,
        Links links,
        Function<Dispatch, InHouseAnswer> signedCodes,
        URI page,
        InstantSource clock) {
    /** The wallet as a provider's protocol, with this as its answers. */
    public Protocol protocol(WalletBills bills) {
        return WalletConnector.protocol(this, bills);
    }

    /** The answer that {@code rows} move an instruction's money. The wallet's reference is the account's number. */
    public static InHouseAnswer moved(
            AccountId account, Instruction instruction, List<Fund> funding, Consumer<Change> rows) {
        var echo = new ReportedTerms(instruction.no().value(), null, instruction.amount(), null);
        return new InHouseAnswer(
                new ProviderReport(new Outcome.Succeeded(account.accountNo(), null, funding), echo, ""), rows);
    }

    InHouseAnswer answer(Dispatch draft) {
        Instruction instruction = draft.instruction();
        return switch (instruction.request()) {
            case InstructionRequest.Scan _ ->
                requireNonNull(draft.payCode()).isSigned() ? signedCodes.apply(draft) : scan(draft);
            case InstructionRequest.Order _ ->
                InHouseAnswer.of(new Outcome.Waiting(Map.of(
                        PaymentViews.QR_CODE, page + "#pay=" + instruction.no() + "/" + instruction.reference())));
            case InstructionRequest.Refund refund -> refund(draft, refund);
            default -> throw new IllegalArgumentException("The wallet takes only charges and refunds");
        };
    }

    private InHouseAnswer scan(Dispatch draft) {
        Instant now = clock.instant();
        MerchantId merchant = draft.instruction().no().merchant();
        CodeSeal.Content code = codes.open(merchant, requireNonNull(draft.payCode()), draft.presenter(), now);
        if (!now.isBefore(code.issuedAt().plus(PayCodes.LIFE))) {
            return declined("PAY_CODE_EXPIRED");
        }
        Links.Payer payer = payer(merchant, code).orElseThrow(PayCodes::unknown);
        if (payer.revoked()) {
            return declined("PAY_CODE_REVOKED");
        }
        Account account = payer.account();
        return account.declines(DebitKind.PAYMENT, draft.instruction().amount(), now)
                .map(decline -> declined(decline.name()))
                .orElseGet(() -> charge(account, draft.instruction(), draft.subject(), now));
    }

    private Optional<Links.Payer> payer(MerchantId merchant, CodeSeal.Content code) {
        return switch (code.source()) {
            case ACCOUNT -> accounts.find(merchant, code.serial()).map(account -> new Links.Payer(account, false));
            case LINK -> links.payer(merchant, code.serial());
        };
    }

    /** Takes a charge that the account was seen to allow. If it no longer does, the commit loses its race. */
    static InHouseAnswer charge(Account account, Instruction charge, String subject, Instant now) {
        Entry entry = Entry.of(Entry.Kind.PAYMENT, charge, now);
        long amount = charge.amount().minor();
        long bonus = account.bonusPart(amount);
        BalanceChange take = BalanceChange.take(account.id(), DebitKind.PAYMENT, entry, charge.reference())
                .withBonus(bonus)
                .noted(subject);
        return moved(account.id(), charge, funding(account, amount, bonus), take::addBesideEntry);
    }

    /** By the account as it was read. Of payments made at one moment, only the statement says which reached the credit. */
    private static List<Fund> funding(Account account, long amount, long bonus) {
        long fromBalance = Math.min(account.balance(), amount - bonus);
        return Stream.of(
                        new Fund(Fund.Source.BALANCE, "balance", fromBalance, null),
                        new Fund(Fund.Source.BONUS, "bonus", bonus, null),
                        new Fund(Fund.Source.CREDIT_LINE, "credit", amount - bonus - fromBalance, null))
                .filter(fund -> requireNonNull(fund.amount()) > 0)
                .toList();
    }

    /** A closed account's holder could not spend the money, so the merchant has to return it some other way. */
    private InHouseAnswer refund(Dispatch draft, InstructionRequest.Refund request) {
        Instruction refund = draft.instruction();
        Instruction charge = requireNonNull(draft.charge());
        var payer = new AccountId(
                refund.no().merchant(), requireNonNull(charge.progress().providerRef()));
        if (accounts.get(payer).status() == Account.Status.CLOSED) {
            return declined(Decline.ACCOUNT_CLOSED.name());
        }
        Entry entry = Entry.of(Entry.Kind.REFUND, refund, clock.instant());
        BalanceChange credit = BalanceChange.credit(payer, entry, requireNonNull(request.refundNo()))
                .withBonus(bonusPart(refund, charge))
                .noted(draft.subject());
        return moved(payer, refund, List.of(), credit::addBesideEntry);
    }

    /** What was paid with bonus goes back as bonus. The payment's version guards the refunds that are counted here. */
    private long bonusPart(Instruction refund, Instruction charge) {
        long bonus = charge.progress().funding().stream()
                .filter(fund -> fund.source() == Fund.Source.BONUS)
                .mapToLong(fund -> requireNonNull(fund.amount()))
                .sum();
        if (bonus == 0) {
            return 0;
        }
        long before =
                payments.get(new PaymentId(refund.no().merchant(), new OrderNo(refund.reference()))).refunds().stream()
                        .filter(earlier -> earlier.state() == State.SUCCEEDED)
                        .mapToLong(earlier -> earlier.amount().minor())
                        .sum();
        return Bonuses.ofRefund(
                bonus, charge.amount().minor(), before, refund.amount().minor());
    }

    private static InHouseAnswer declined(String code) {
        return InHouseAnswer.of(new Outcome.Declined(code));
    }
}
