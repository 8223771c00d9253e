package dev.payonce.gateway.storedvalue.wallet;

import dev.payonce.gateway.acquiring.payment.Payment;
import dev.payonce.gateway.acquiring.payment.Status;
import dev.payonce.gateway.core.instruction.Instruction;
import dev.payonce.gateway.core.instruction.InstructionRequest;
import dev.payonce.gateway.storedvalue.account.AccountId;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * One charge, as its payer sees it.
 *
 * @param status {@code accepted} while it can be paid
 * @param accountNo the account that paid it, if that is the viewer's
 * @param returnUrl the checkout that the payer came from
 */
public record Receipt(
        Status status,
        long amount,
        String currency,
        String subject,
        @Nullable String failureCode,
        @Nullable String accountNo,
        @Nullable String returnUrl) {

    static Receipt of(Payment payment, Instruction charge, AccountId viewer, Instant now) {
        InstructionRequest.Order order = charge.request() instanceof InstructionRequest.Order asked ? asked : null;
        Status status = switch (charge.state()) {
            case SUCCEEDED -> Status.PAID;
            case OPEN -> order != null && now.isBefore(order.expiresAt()) ? Status.ACCEPTED : Status.CLOSED;
            default -> order == null ? Status.FAILED : Status.CLOSED;
        };
        return new Receipt(
                status,
                charge.amount().minor(),
                charge.amount().currency().getCurrencyCode(),
                payment.sale().subject(),
                status == Status.FAILED ? charge.progress().reason() : null,
                viewer.accountNo().equals(charge.progress().providerRef()) ? viewer.accountNo() : null,
                order == null ? null : order.payer().returnUrl());
    }
}
