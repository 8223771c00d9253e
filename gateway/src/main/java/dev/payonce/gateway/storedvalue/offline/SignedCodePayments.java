package dev.payonce.gateway.storedvalue.offline;

import static java.util.Objects.requireNonNull;

import dev.payonce.gateway.core.instruction.Dispatch;
import dev.payonce.gateway.core.instruction.InHouseAnswer;
import dev.payonce.gateway.core.instruction.Instruction;
import dev.payonce.gateway.core.instruction.Outcome;
import dev.payonce.gateway.core.ledger.Entry;
import dev.payonce.gateway.infra.database.Change;
import dev.payonce.gateway.infra.value.Fund;
import dev.payonce.gateway.infra.value.Money;
import dev.payonce.gateway.storedvalue.account.BalanceChange;
import dev.payonce.gateway.storedvalue.account.DebitKind;
import dev.payonce.gateway.storedvalue.account.Decline;
import dev.payonce.gateway.storedvalue.wallet.PayCodes;
import dev.payonce.gateway.storedvalue.wallet.WalletAuthorizer;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** The answer to a signed code that an online till sends as it would any other. The till can be told no, so no debt arises. */
public record SignedCodePayments(DeviceTable devices, Dependencies deps) {
    public InHouseAnswer answer(Dispatch draft) {
        Instruction charge = draft.instruction();
        Instant now = deps.clock().instant();
        var code = new SignedCode(requireNonNull(draft.payCode()));
        Device device = devices.find(charge.no().merchant(), code.certificate().deviceNo())
                .filter(code::isFrom)
                .orElseThrow(() -> PayCodes.PAY_CODE_UNKNOWN.refuse(
                        "pay_code", "pay_code was not signed by a device of this merchant's."));
        return declines(device, code, charge.amount(), now)
                .map(failure -> InHouseAnswer.of(new Outcome.Declined(failure)))
                .orElseGet(() -> take(device, charge, draft.subject(), now));
    }

    private Optional<String> declines(Device device, SignedCode code, Money amount, Instant now) {
        DeviceView.Status status = device.status(now);
        if (status != DeviceView.Status.ACTIVE && status != DeviceView.Status.SPENT) {
            return Optional.of("DEVICE_" + status);
        }
        // The money is on hold, so the account does not count it as available.
        return device.rejects(code, amount, now)
                .map(Rejection::name)
                .or(() -> deps.accounts()
                        .get(device.account())
                        .declines(DebitKind.PAYMENT, amount, now)
                        .filter(decline -> decline != Decline.INSUFFICIENT_FUNDS)
                        .map(Decline::name))
                .or(() -> amount.minor() > device.held() ? Optional.of("ALLOWANCE_EXCEEDED") : Optional.empty());
    }

    /** Freed and then taken, so that the account's own limits count it and guard it. */
    private static InHouseAnswer take(Device device, Instruction charge, String subject, Instant now) {
        long amount = charge.amount().minor();
        Entry entry = Entry.of(Entry.Kind.PAYMENT, charge, now);
        return paid(device, charge, 0, change -> {
            DeviceTable.spend(change, device, amount);
            device.release(amount, now).addTo(change);
            BalanceChange.take(device.account(), DebitKind.PAYMENT, entry, charge.reference())
                    .noted(subject)
                    .addBesideEntry(change);
        });
    }

    static InHouseAnswer paid(Device device, Instruction charge, long debt, Consumer<Change> rows) {
        List<Fund> funding = Stream.of(
                        new Fund(
                                Fund.Source.BALANCE,
                                "allowance",
                                charge.amount().minor() - debt,
                                null),
                        new Fund(Fund.Source.OTHER, "debt", debt, null))
                .filter(fund -> requireNonNull(fund.amount()) > 0)
                .toList();
        return WalletAuthorizer.moved(device.account(), charge, funding, rows);
    }
}
