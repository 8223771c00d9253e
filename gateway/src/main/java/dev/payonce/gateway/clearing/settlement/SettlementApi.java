package dev.payonce.gateway.clearing.settlement;

import static dev.payonce.gateway.core.api.Scope.ADMIN;
import static dev.payonce.gateway.core.api.Scope.READ;
import static dev.payonce.gateway.infra.value.Refusal.Kind.CONFLICT;
import static dev.payonce.gateway.infra.value.Refusal.Kind.UNPROCESSABLE;

import dev.payonce.gateway.clearing.settlement.Remittances.Remittance;
import dev.payonce.gateway.core.api.Allow;
import dev.payonce.gateway.core.api.ApprovalBy;
import dev.payonce.gateway.core.api.ApprovalNeed;
import dev.payonce.gateway.core.api.Call;
import dev.payonce.gateway.core.api.Http;
import dev.payonce.gateway.core.api.NoApproval;
import dev.payonce.gateway.core.api.Paging;
import dev.payonce.gateway.core.api.Refuses;
import dev.payonce.gateway.core.api.Role;
import dev.payonce.gateway.core.api.Roles;
import dev.payonce.gateway.core.api.Tag;
import dev.payonce.gateway.infra.schema.DescribedAs;
import dev.payonce.gateway.infra.schema.Keywords;
import dev.payonce.gateway.infra.schema.TextLine;
import dev.payonce.gateway.infra.value.Created;
import dev.payonce.gateway.infra.value.MerchantId;
import dev.payonce.gateway.infra.value.Money;
import dev.payonce.gateway.infra.value.Page;
import dev.payonce.gateway.infra.value.Refusal;
import java.time.InstantSource;
import java.time.LocalDate;
import java.util.Currency;
import org.hibernate.validator.constraints.Range;

/** What merchants are paid for the payments that bills have confirmed. */
@Tag("Settlements")
public record SettlementApi(
        Settlement settlement, Statements statements, Remittances remittances, InstantSource clock) {
    /**
     * How far to settle.
     *
     * @param date The last business day to settle. It must be over.
     */
    record SettleRequest(LocalDate date) {}

    /**
     * A payment that the operator has made through a bank.
     *
     * @param reference The bank's reference for the payment.
     * @param cost The fen that the bank took for the net, at most 10^15.
     */
    record RemittanceRequest(
            @TextLine(64) String reference,

            @DescribedAs(Long.class) @Keywords("{'minimum':1}") @Range(min = 1, max = 1_000_000_000_000_000L)
            long cost) {}

    /** List settlements, newest first. */
    @Http("GET /v1/settlements")
    @Allow(READ)
    Page<Statement> listSettlements(MerchantId merchant, Paging paging) {
        return statements.list(merchant, paging.cursor(Statements.ID_PREFIX), paging.limit());
    }

    /** Read a settlement's totals. */
    @Http("GET /v1/settlements/{id}")
    @Allow(READ)
    Statement getSettlement(MerchantId merchant, String id) {
        return statements.get(merchant, id);
    }

    /**
     * Settle every day up to a date now, whatever the calendar says. The answer lists the settlements that this call made. A
     * repeat makes none.
     */
    @Http("POST /v1/admin/merchants/{merchant}/settlements")
    @Allow(ADMIN)
    @Roles(Role.FINANCE)
    @NoApproval
    @Refuses(CONFLICT)
    Page<Statement> settle(MerchantId merchant, SettleRequest request) {
        return Page.whole(settlement.settle(merchant, request.date()));
    }

    /** Settle every merchant up to a date now, whatever the calendar says. A repeat settles only what is left. */
    @Http("POST /v1/admin/settlements")
    @Allow(ADMIN)
    @Roles(Role.FINANCE)
    @NoApproval
    @Refuses(CONFLICT)
    Settlement.Round settleAll(SettleRequest request) {
        return settlement.settleAll(request.date());
    }

    /** List the foreign-currency settlements that are yet to be paid, oldest first. */
    @Http("GET /v1/admin/payables")
    @Allow(ADMIN)
    Page<Remittances.Payable> listPayables(Paging paging) {
        return remittances.payable(paging.cursor(Statements.ID_PREFIX), paging.limit());
    }

    /**
     * Record that a payable settlement was paid through a bank.
     *
     * @param id The settlement's id.
     */
    @Http("POST /v1/admin/merchants/{merchant}/settlements/{id}/remittance")
    @Allow(ADMIN)
    @Roles(Role.FINANCE)
    @ApprovalBy("remitted")
    @Refuses({CONFLICT, UNPROCESSABLE})
    Created<Remittance> recordRemittance(Call call, MerchantId merchant, String id, RemittanceRequest request) {
        return remittances.record(new Remittance(
                merchant.value(), id, request.reference(), request.cost(), call.credential(), clock.instant()));
    }

    /** The cost is only the user's word, so stating a small one must not clear a large net. */
    ApprovalNeed remitted(MerchantId merchant, String id, RemittanceRequest request) {
        Statement payable = statements.get(merchant, id);
        Money larger = payable.net() > request.cost()
                ? new Money(payable.net(), Currency.getInstance(payable.currency()))
                : Money.fen(request.cost());
        return ApprovalNeed.forAmount(merchant, larger).numbered(id).about("settlements", id);
    }

    /**
     * Read a settlement's remittance.
     *
     * @param id The settlement's id.
     */
    @Http("GET /v1/admin/merchants/{merchant}/settlements/{id}/remittance")
    @Allow(ADMIN)
    Remittance getRemittance(MerchantId merchant, String id) {
        return remittances.find(merchant, id).orElseThrow(() -> Refusal.notFound("remittance for that settlement"));
    }
}
