package dev.payonce.gateway.clearing.settlement;

import static dev.payonce.gateway.core.api.Scope.ADMIN;
import static dev.payonce.gateway.core.api.Scope.READ;
import static dev.payonce.gateway.infra.value.Refusal.Kind.CONFLICT;
import static dev.payonce.gateway.infra.value.Refusal.Kind.UNPROCESSABLE;
import static java.util.Objects.requireNonNullElse;

import dev.payonce.gateway.core.api.Allow;
import dev.payonce.gateway.core.api.ApprovalBy;
import dev.payonce.gateway.core.api.ApprovalNeed;
import dev.payonce.gateway.core.api.Author;
import dev.payonce.gateway.core.api.Http;
import dev.payonce.gateway.core.api.NoApproval;
import dev.payonce.gateway.core.api.Query;
import dev.payonce.gateway.core.api.Refuses;
import dev.payonce.gateway.core.api.Role;
import dev.payonce.gateway.core.api.Roles;
import dev.payonce.gateway.core.api.Tag;
import dev.payonce.gateway.core.provider.Provider;
import dev.payonce.gateway.infra.schema.TextLine;
import dev.payonce.gateway.infra.schema.Values;
import dev.payonce.gateway.infra.value.Beijing;
import dev.payonce.gateway.infra.value.MerchantId;
import dev.payonce.gateway.infra.value.Page;
import java.time.InstantSource;
import java.time.LocalDate;
import java.util.List;
import org.hibernate.validator.constraints.Range;
import org.jspecify.annotations.Nullable;

/** How merchants are priced and settled, and the calendar that their payouts follow. */
@Tag("Settlement terms")
public record TermsApi(Agreements agreements, Prices prices, BusinessCalendar calendar, InstantSource clock) {
    /**
     * How a merchant is priced and settled.
     *
     * @param arrangement Whose accounts receive the payments. `direct`: the merchant's own. `collected`: the operator's.
     * @param cycle When a collected merchant is paid. `t1`: on the next working day. `d1`: on the next day.
     * @param destination Where the payouts go. Null unless the merchant is collected.
     * @param prices The merchant's prices: past, present and future.
     * @param version The id of the terms' latest change, or 0. Send it back as `if_version`.
     */
    record SettlementTermsView(
            @Values({"direct", "collected"}) Arrangement arrangement,
            SettlementTerms.Cycle cycle,
            SettlementTerms.@Nullable Destination destination,
            List<Prices.Price> prices,
            long version) {}

    /**
     * A new price.
     *
     * @param provider The provider whose payments it applies to.
     * @param effectiveFrom The first business day that it applies to. No payment of that day or later may be billed yet.
     * @param rateBp The fee in hundredths of a percent: 60 is 0.6%. With none, the merchant bears exactly the provider's fee.
     */
    record PriceRequest(
            Provider provider,
            LocalDate effectiveFrom,
            @Range(max = 10_000) @Nullable Integer rateBp) {}

    /**
     * What a date is to be.
     *
     * @param working True for a working day, and false for a holiday.
     * @param name What the day is called, such as the holiday's name.
     */
    record CalendarDayRequest(
            Boolean working, @TextLine(64) @Nullable String name) {}

    /**
     * Which days are listed.
     *
     * @param from The first date. By default, today in Beijing.
     */
    @Query
    record Since(@Nullable LocalDate from) {}

    /** Read how this merchant is priced and settled. */
    @Http("GET /v1/settlement-terms")
    @Allow(READ)
    SettlementTermsView getSettlementTerms(MerchantId merchant) {
        long version = agreements.version(merchant);
        SettlementTerms terms = agreements.of(merchant).masked();
        return new SettlementTermsView(
                terms.arrangement(), terms.cycle(), terms.destination(), prices.of(merchant), version);
    }

    /** Read a merchant's terms and prices. */
    @Http("GET /v1/admin/merchants/{merchant}/settlement-terms")
    @Allow(ADMIN)
    SettlementTermsView getMerchantSettlementTerms(MerchantId merchant) {
        return getSettlementTerms(merchant);
    }

    /**
     * Set a merchant's arrangement. Collecting money for others needs a payment licence. Payments that are already made keep
     * their arrangement.
     */
    @Http("PUT /v1/admin/merchants/{merchant}/settlement-terms")
    @Allow(ADMIN)
    @ApprovalBy("termsSet")
    @Refuses({CONFLICT, UNPROCESSABLE})
    SettlementTermsView setSettlementTerms(MerchantId merchant, SettlementTermsRequest request, Author author) {
        agreements.set(author, merchant, request.terms(merchant));
        return getSettlementTerms(merchant);
    }

    /** The terms say whose the takings are, and who is paid them. A request that is wrong is refused first. */
    ApprovalNeed termsSet(MerchantId merchant, SettlementTermsRequest request) {
        var _ = request.terms(merchant);
        return ApprovalNeed.forChange(true);
    }

    /** Set a merchant's price for one provider, from a business day on. */
    @Http("POST /v1/admin/merchants/{merchant}/prices")
    @Allow(ADMIN)
    @NoApproval
    @Refuses({CONFLICT, UNPROCESSABLE})
    Prices.Price setPrice(MerchantId merchant, PriceRequest request, Author author) {
        var price = new Prices.Price(request.provider(), request.effectiveFrom(), request.rateBp());
        prices.set(author, merchant, price);
        return price;
    }

    /** List two years of the holidays and make-up working days that were entered. */
    @Http("GET /v1/admin/calendar")
    @Allow(ADMIN)
    Page<BusinessCalendar.Day> listCalendarDays(Since since) {
        LocalDate from = requireNonNullElse(since.from(), Beijing.date(clock.instant()));
        return Page.whole(calendar.entered(from, from.plusYears(2)));
    }

    /** Make a date a holiday or a working day. */
    @Http("PUT /v1/admin/calendar/{date}")
    @Allow(ADMIN)
    @Roles(Role.FINANCE)
    @NoApproval
    @Refuses({CONFLICT, UNPROCESSABLE})
    BusinessCalendar.Day setCalendarDay(LocalDate date, CalendarDayRequest request, Author author) {
        var day = new BusinessCalendar.Day(date, request.working(), request.name());
        calendar.put(author, date, day);
        return day;
    }
}
