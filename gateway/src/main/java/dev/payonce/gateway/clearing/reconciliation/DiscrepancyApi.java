package dev.payonce.gateway.clearing.reconciliation;

import static dev.payonce.gateway.clearing.reconciliation.Resolution.MAX_NAME_CHARS;
import static dev.payonce.gateway.clearing.reconciliation.Resolution.MAX_TEXT_CHARS;
import static dev.payonce.gateway.core.api.Scope.ADMIN;
import static dev.payonce.gateway.core.api.Scope.READ;
import static dev.payonce.gateway.core.api.Scope.RECONCILE;
import static dev.payonce.gateway.infra.value.Refusal.Kind.CONFLICT;
import static java.util.Objects.requireNonNullElse;

import dev.payonce.gateway.core.api.Allow;
import dev.payonce.gateway.core.api.ApprovalBy;
import dev.payonce.gateway.core.api.ApprovalNeed;
import dev.payonce.gateway.core.api.Call;
import dev.payonce.gateway.core.api.Http;
import dev.payonce.gateway.core.api.NoApproval;
import dev.payonce.gateway.core.api.Paging;
import dev.payonce.gateway.core.api.Refuses;
import dev.payonce.gateway.core.api.Tag;
import dev.payonce.gateway.infra.schema.DescribedAs;
import dev.payonce.gateway.infra.schema.TextLine;
import dev.payonce.gateway.infra.value.Created;
import dev.payonce.gateway.infra.value.MerchantId;
import dev.payonce.gateway.infra.value.Money;
import dev.payonce.gateway.infra.value.Page;
import jakarta.validation.constraints.Min;
import java.util.Currency;
import org.hibernate.validator.constraints.Range;
import org.jspecify.annotations.Nullable;

/**
 * What bills and the books differ on. Each merchant has a queue. The operator has one too, for the rows of shared
 * accounts that are no merchant's.
 */
@Tag("Discrepancies")
public record DiscrepancyApi(Discrepancies discrepancies) {
    private static final MerchantId OPERATOR = MerchantId.INSTALLATION;

    /**
     * A note. It needs `owner`, `text` or both.
     *
     * @param author Who writes it.
     * @param owner Who has the discrepancy from now on.
     * @param text The remark.
     */
    record NoteRequest(
            @TextLine(MAX_NAME_CHARS) String author,
            @TextLine(MAX_NAME_CHARS) @Nullable String owner,
            @TextLine(MAX_TEXT_CHARS) @Nullable String text) {}

    /**
     * A person's decision on a discrepancy.
     *
     * @param outcome Where the difference goes: back to the provider's account, to the merchant's, or to the write-offs.
     * @param providerFee Only for `ours_only`: the fee that no bill printed, in minor units, negative if it was given back. With `ours_stands` it is by default the contracted fee.
     * @param resolvedBy The name of the person who decides.
     * @param reason Why, for the record.
     */
    record ResolutionRequest(
            Resolution.Outcome outcome,

            @DescribedAs(Long.class) @Range(min = -Money.MAX_MINOR, max = Money.MAX_MINOR) @Nullable
            Long providerFee,

            @TextLine(MAX_NAME_CHARS) String resolvedBy,
            @TextLine(MAX_TEXT_CHARS) String reason) {}

    /**
     * The operator's decision on a row that is no merchant's.
     *
     * @param outcome Where the difference goes: back to the provider's account, to a merchant's, or to the write-offs.
     * @param merchant Required with `to_merchant`, and only then: the id of a merchant that uses the account.
     * @param resolvedBy The name of the person who decides.
     * @param reason Why, for the record.
     */
    record SharedResolutionRequest(
            Resolution.Outcome outcome,
            @Min(1) @Nullable Long merchant,
            @TextLine(MAX_NAME_CHARS) String resolvedBy,
            @TextLine(MAX_TEXT_CHARS) String reason) {}

    /** List discrepancies, oldest first. */
    @Http("GET /v1/discrepancies")
    @Allow({READ, RECONCILE})
    Page<Discrepancy> listDiscrepancies(MerchantId merchant, Discrepancies.Filter filter, Paging paging) {
        return discrepancies.list(merchant, filter, paging.serialCursor(0), paging.limit());
    }

    /** Read a discrepancy. */
    @Http("GET /v1/discrepancies/{id}")
    @Allow({READ, RECONCILE})
    Discrepancy getDiscrepancy(MerchantId merchant, @DescribedAs(String.class) long id) {
        return discrepancies.get(merchant, id);
    }

    /** Add a note, name an owner, or both. */
    @Http("POST /v1/discrepancies/{id}/notes")
    @Allow(RECONCILE)
    @NoApproval
    @Refuses(CONFLICT)
    Discrepancy noteDiscrepancy(MerchantId merchant, @DescribedAs(String.class) long id, NoteRequest note) {
        return discrepancies.note(merchant, id, note.author(), note.owner(), note.text());
    }

    /**
     * Resolve a discrepancy by a correcting entry, once. The same person and outcome again is a repeat. Refused with 403 if
     * the merchant is or was collected, or shares the account.
     */
    @Http("POST /v1/discrepancies/{id}/resolution")
    @Allow(RECONCILE)
    @ApprovalBy("resolved")
    @Refuses(CONFLICT)
    Created<Discrepancy> resolveDiscrepancy(Call call, @DescribedAs(String.class) long id, ResolutionRequest request) {
        var resolution = new Resolution(
                request.outcome(), request.providerFee(), request.resolvedBy(), call.credential(), request.reason());
        return discrepancies.resolveAsMerchant(call.merchant(), id, resolution);
    }

    ApprovalNeed resolved(MerchantId merchant, long id, ResolutionRequest request) {
        return need(merchant, id, requireNonNullElse(request.providerFee(), 0L))
                .about("discrepancies", Long.toString(id));
    }

    /** List the rows of shared accounts that are no merchant's, oldest first. */
    @Http("GET /v1/admin/discrepancies")
    @Allow(ADMIN)
    Page<Discrepancy> listSharedDiscrepancies(Discrepancies.Filter filter, Paging paging) {
        return listDiscrepancies(OPERATOR, filter, paging);
    }

    /** Read a row that is no merchant's. */
    @Http("GET /v1/admin/discrepancies/{id}")
    @Allow(ADMIN)
    Discrepancy getSharedDiscrepancy(@DescribedAs(String.class) long id) {
        return getDiscrepancy(OPERATOR, id);
    }

    /** Add a note or an owner to a row that is no merchant's. */
    @Http("POST /v1/admin/discrepancies/{id}/notes")
    @Allow(ADMIN)
    @NoApproval
    @Refuses(CONFLICT)
    Discrepancy noteSharedDiscrepancy(@DescribedAs(String.class) long id, NoteRequest note) {
        return noteDiscrepancy(OPERATOR, id, note);
    }

    /**
     * Resolve a row that is no merchant's, or give it to one, once. With `to_merchant`, the difference is booked for that
     * merchant and is in its next settlement. The same person and outcome again is a repeat.
     */
    @Http("POST /v1/admin/discrepancies/{id}/resolution")
    @Allow(ADMIN)
    @ApprovalBy("sharedResolved")
    @Refuses(CONFLICT)
    Created<Discrepancy> resolveSharedDiscrepancy(
            Call call, @DescribedAs(String.class) long id, SharedResolutionRequest request) {
        MerchantId to = request.merchant() == null ? null : new MerchantId(request.merchant());
        var resolution =
                new Resolution(request.outcome(), null, request.resolvedBy(), call.credential(), request.reason(), to);
        return discrepancies.resolve(OPERATOR, id, resolution);
    }

    ApprovalNeed sharedResolved(long id) {
        return need(OPERATOR, id, 0).about("discrepancies", "shared-" + id);
    }

    private ApprovalNeed need(MerchantId whose, long id, long fee) {
        Discrepancy found = discrepancies.get(whose, id);
        var amount = new Money(Math.abs(found.difference()) + Math.abs(fee), Currency.getInstance(found.currency()));
        return ApprovalNeed.forAmount(whose, amount).numbered(Long.toString(id));
    }
}
