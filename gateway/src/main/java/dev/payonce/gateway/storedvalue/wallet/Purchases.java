package dev.payonce.gateway.storedvalue.wallet;

import dev.payonce.gateway.acquiring.payment.Payment;
import dev.payonce.gateway.acquiring.payment.PaymentId;
import dev.payonce.gateway.acquiring.payment.PaymentTable;
import dev.payonce.gateway.acquiring.payment.Status;
import dev.payonce.gateway.core.instruction.Instruction;
import dev.payonce.gateway.core.instruction.InstructionNo;
import dev.payonce.gateway.core.instruction.Lifecycle;
import dev.payonce.gateway.core.provider.PayCode;
import dev.payonce.gateway.infra.database.Database;
import dev.payonce.gateway.infra.database.OptimisticRetry;
import dev.payonce.gateway.infra.database.Vault;
import dev.payonce.gateway.infra.value.OrderNo;
import dev.payonce.gateway.infra.value.Refusal;
import dev.payonce.gateway.storedvalue.account.Account;
import dev.payonce.gateway.storedvalue.account.AccountId;
import dev.payonce.gateway.storedvalue.account.AccountTable;
import dev.payonce.gateway.storedvalue.account.DebitKind;
import dev.payonce.gateway.storedvalue.account.Decline;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Map;
import java.util.Optional;

/** What an account's holder does from the phone: pays an order that they were shown, and learns what became of a code. */
public record Purchases(
        Database database,
        AccountTable accounts,
        PaymentTable payments,
        Lifecycle<Payment> lifecycle,
        Vault vault,
        InstantSource clock) {

    /** Names a pay code without being able to spend it. */
    public String ticket(PayCodes.Issued code) {
        return new PayCode(AccountId.PROVIDER, code.payCode()).fingerprint(vault);
    }

    /** The charge that a code was sent for, once it has been. Asking costs the payment path nothing. */
    public Optional<Receipt> ofTicket(AccountId viewer, String ticket) {
        return database.with(handle -> handle.select(
                                "SELECT no, reference FROM instruction WHERE merchant_id = ? AND pay_code_hash = ?::uuid",
                                viewer.merchant().value(),
                                ticket)
                        .map((row, _) -> Map.entry(row.getString("reference"), row.getString("no")))
                        .findOne())
                .map(found -> of(viewer, new OrderNo(found.getKey()), new InstructionNo(found.getValue())));
    }

    public Receipt of(AccountId viewer, OrderNo orderNo, InstructionNo no) {
        Payment payment = read(viewer, orderNo);
        return Receipt.of(payment, charge(payment, no), viewer, clock.instant());
    }

    /**
     * Pays the order if it is still open, and says how it stands. However many try at once, one account is charged once.
     *
     * @throws Refusal if the account declines, which leaves the order open
     */
    public Receipt pay(AccountId payer, OrderNo orderNo, InstructionNo no) {
        return OptimisticRetry.untilWon(() -> {
            Payment payment = read(payer, orderNo);
            Instruction order = charge(payment, no);
            Instant now = clock.instant();
            Receipt before = Receipt.of(payment, order, payer, now);
            if (before.status() != Status.ACCEPTED) {
                return Optional.of(before);
            }
            Account account = accounts.get(payer);
            Optional<Decline> decline = account.declines(DebitKind.PAYMENT, order.amount(), now);
            if (decline.isPresent()) {
                // A second tap may have found the account just after the first one emptied it.
                if (read(payer, orderNo).version() != payment.version()) {
                    return Optional.empty();
                }
                throw decline.get().refusal();
            }
            return lifecycle
                    .receiveInHouse(
                            payment,
                            order,
                            WalletAuthorizer.charge(
                                    account, order, payment.sale().subject(), now))
                    .map(paid -> Receipt.of(paid, charge(paid, no), payer, now));
        });
    }

    private Payment read(AccountId viewer, OrderNo orderNo) {
        return payments.find(new PaymentId(viewer.merchant(), orderNo)).orElseThrow(Purchases::noSuchOrder);
    }

    private static Instruction charge(Payment payment, InstructionNo no) {
        return payment.instruction(no)
                .filter(found -> found.isCharge() && found.route().provider().isInHouse())
                .orElseThrow(Purchases::noSuchOrder);
    }

    private static Refusal noSuchOrder() {
        return Refusal.notFound("such order at this account's merchant");
    }
}
