package dev.payonce.gateway.storedvalue.account;

import static dev.payonce.gateway.core.api.Scope.READ;
import static dev.payonce.gateway.core.api.Scope.STORED_VALUE;
import static dev.payonce.gateway.infra.value.Refusal.Kind.CONFLICT;
import static dev.payonce.gateway.infra.value.Refusal.Kind.NOT_FOUND;
import static dev.payonce.gateway.infra.value.Refusal.Kind.UNPROCESSABLE;
import static dev.payonce.gateway.storedvalue.account.Adjustment.Kind.TOP_UP;
import static dev.payonce.gateway.storedvalue.account.Adjustment.Kind.WITHDRAWAL;

import dev.payonce.gateway.core.api.Allow;
import dev.payonce.gateway.core.api.ApprovalBy;
import dev.payonce.gateway.core.api.ApprovalNeed;
import dev.payonce.gateway.core.api.Http;
import dev.payonce.gateway.core.api.Paging;
import dev.payonce.gateway.core.api.Refuses;
import dev.payonce.gateway.core.api.Tag;
import dev.payonce.gateway.infra.schema.Amount;
import dev.payonce.gateway.infra.schema.BusinessNumber;
import dev.payonce.gateway.infra.schema.Default;
import dev.payonce.gateway.infra.schema.TextLine;
import dev.payonce.gateway.infra.value.Created;
import dev.payonce.gateway.infra.value.MerchantId;
import dev.payonce.gateway.infra.value.Money;
import dev.payonce.gateway.infra.value.Page;
import dev.payonce.gateway.infra.value.Refusal;
import org.hibernate.validator.constraints.Range;
import org.jspecify.annotations.Nullable;

/** Money that the merchant has taken from an account's holder, or has handed back, outside the gateway. */
@Tag("Top-ups and withdrawals")
public record AdjustmentApi(Adjustments adjustments, AccountTable accounts) {
    /**
     * A credit to an account, for money that the merchant has taken itself.
     *
     * @param topUpNo Your own number for the top-up. It is the idempotency key.
     * @param accountNo The account to credit.
     * @param amount What the holder paid, in minor units. It may be 0 only with a bonus.
     * @param bonus What the merchant gives, in minor units. It can be spent, but not withdrawn, transferred or refunded.
     * @param note A text that the account's statement shows with the top-up.
     */
    record TopUpRequest(
            @BusinessNumber String topUpNo,
            @BusinessNumber String accountNo,
            @Range(min = 0, max = Money.MAX_MINOR) long amount,

            @Default("0") @Range(min = 0, max = Money.MAX_MINOR)
            long bonus,

            @TextLine(StatementLines.MAX_NOTE_CHARS) @Nullable
            String note) {
        Adjustment.Request of(MerchantId merchant) {
            if (amount == 0 && bonus == 0) {
                throw Refusal.invalid("amount", "may be 0 only with a bonus");
            }
            return new Adjustment.Request(TOP_UP, topUpNo, new AccountId(merchant, accountNo), amount, bonus, note);
        }
    }

    /**
     * A debit from an account, for money that the merchant hands back itself.
     *
     * @param withdrawalNo Your own number for the withdrawal. It is the idempotency key.
     * @param accountNo The account to debit.
     * @param amount What the holder is given, in minor units.
     * @param note A text that the account's statement shows with the withdrawal.
     */
    record WithdrawalRequest(
            @BusinessNumber String withdrawalNo,
            @BusinessNumber String accountNo,
            @Amount long amount,

            @TextLine(StatementLines.MAX_NOTE_CHARS) @Nullable
            String note) {
        Adjustment.Request of(MerchantId merchant) {
            return new Adjustment.Request(
                    WITHDRAWAL, withdrawalNo, new AccountId(merchant, accountNo), amount, 0, note);
        }
    }

    /** Credit an account on the merchant's word, once. */
    @Http("POST /v1/top-ups")
    @Allow(STORED_VALUE)
    @ApprovalBy("toppedUp")
    @Refuses({NOT_FOUND, CONFLICT, UNPROCESSABLE})
    Created<TopUpView> createTopUp(MerchantId merchant, TopUpRequest request) {
        return adjustments.make(request.of(merchant)).map(TopUpView::of);
    }

    ApprovalNeed toppedUp(MerchantId merchant, TopUpRequest request) {
        return approvalFor(request.of(merchant));
    }

    /** List top-ups, newest first. */
    @Http("GET /v1/top-ups")
    @Allow(READ)
    Page<TopUpView> listTopUps(MerchantId merchant, Paging paging) {
        return adjustments
                .list(merchant, TOP_UP, paging.serialCursor(Long.MAX_VALUE), paging.limit())
                .map(TopUpView::of);
    }

    /** Read a top-up. */
    @Http("GET /v1/top-ups/{top_up_no}")
    @Allow({STORED_VALUE, READ})
    TopUpView getTopUp(MerchantId merchant, String topUpNo) {
        return TopUpView.of(adjustments.get(merchant, TOP_UP, topUpNo));
    }

    /** Record money that was handed back to an account's holder, once. */
    @Http("POST /v1/withdrawals")
    @Allow(STORED_VALUE)
    @ApprovalBy("withdrawn")
    @Refuses({NOT_FOUND, CONFLICT, UNPROCESSABLE})
    Created<WithdrawalView> createWithdrawal(MerchantId merchant, WithdrawalRequest request) {
        return adjustments.make(request.of(merchant)).map(WithdrawalView::of);
    }

    ApprovalNeed withdrawn(MerchantId merchant, WithdrawalRequest request) {
        return approvalFor(request.of(merchant));
    }

    /** List withdrawals, newest first. */
    @Http("GET /v1/withdrawals")
    @Allow(READ)
    Page<WithdrawalView> listWithdrawals(MerchantId merchant, Paging paging) {
        return adjustments
                .list(merchant, WITHDRAWAL, paging.serialCursor(Long.MAX_VALUE), paging.limit())
                .map(WithdrawalView::of);
    }

    /** Read a withdrawal. */
    @Http("GET /v1/withdrawals/{withdrawal_no}")
    @Allow({STORED_VALUE, READ})
    WithdrawalView getWithdrawal(MerchantId merchant, String withdrawalNo) {
        return WithdrawalView.of(adjustments.get(merchant, WITHDRAWAL, withdrawalNo));
    }

    private ApprovalNeed approvalFor(Adjustment.Request request) {
        return accounts.get(request.account())
                .approvalFor(request.amount() + request.bonus())
                .numbered(request.number());
    }
}
