package dev.payonce.gateway.api;

import static dev.payonce.gateway.api.ApprovalRule.NO_APPROVAL;
import static dev.payonce.gateway.core.api.Scope.READ;
import static dev.payonce.gateway.core.api.Scope.STORED_VALUE;

import dev.payonce.gateway.core.api.ApprovalNeed;
import dev.payonce.gateway.infra.value.Money;
import dev.payonce.gateway.infra.value.Refusal;
import dev.payonce.gateway.storedvalue.account.Account;
import dev.payonce.gateway.storedvalue.account.AccountFeature;
import dev.payonce.gateway.storedvalue.account.AccountId;
import dev.payonce.gateway.storedvalue.account.AccountView;
import dev.payonce.gateway.storedvalue.account.CreditStatement;
import dev.payonce.gateway.storedvalue.offline.Debts;
import io.helidon.webserver.http.HttpRouting;
import java.time.InstantSource;
import java.time.YearMonth;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** {@code /v1/accounts}. */
public record AccountRoutes(AccountFeature stored, Debts debts, InstantSource clock) {
    private static final String ACCOUNT = "/v1/accounts/{account_no}";
    private static final Set<String> OPENING =
            Set.of("account_no", "currency", "credit_limit", "payment_limit", "daily_limit");
    private static final String MONTH = "[0-9]{4}-(0[1-9]|1[0-2])";

    public void register(HttpRouting.Builder routing, Guard guard) {
        routing.post("/v1/accounts", guard.allow(this::open, AccountRoutes::creditOpened, STORED_VALUE))
                .get("/v1/accounts", guard.allow(this::list, READ))
                .get(ACCOUNT, guard.allow(this::get, STORED_VALUE, READ))
                .get(ACCOUNT + "/limits", guard.allow(this::getLimits, STORED_VALUE, READ))
                .put(ACCOUNT + "/limits", guard.allow(this::setLimits, this::creditSet, STORED_VALUE))
                .post(
                        ACCOUNT + "/freeze",
                        guard.allow(call -> change(call, stored.accounts::freeze), NO_APPROVAL, STORED_VALUE))
                .post(
                        ACCOUNT + "/unfreeze",
                        guard.allow(call -> change(call, stored.accounts::unfreeze), NO_APPROVAL, STORED_VALUE))
                .post(ACCOUNT + "/close", guard.allow(this::close, this::handedBack, STORED_VALUE))
                .get(ACCOUNT + "/statement", guard.allow(this::statement, READ))
                .get(ACCOUNT + "/credit-statements", guard.allow(this::creditStatements, READ))
                .get(ACCOUNT + "/credit-statements/{month}", guard.allow(this::creditStatement, READ));
    }

    private void open(Call call) {
        Body body = call.body(OPENING);
        var id = new AccountId(call.merchant(), body.number("account_no"));
        call.answerCreate(stored.accounts
                .open(id, body.currency("currency"), limits(body))
                .map(this::view));
    }

    private static ApprovalNeed creditOpened(Call call) {
        Body body = call.body(OPENING);
        return ApprovalNeed.forAmount(call.merchant(), new Money(limits(body).credit(), body.currency("currency")))
                .numbered(body.number("account_no"));
    }

    private void list(Call call) {
        Query query = call.query("status", "cursor", "limit");
        AccountView.Status status = query.choice("status", AccountView.Status.class);
        call.answer(stored.table
                .list(call.merchant(), status, query.serialCursor(Long.MAX_VALUE), query.limit())
                .map(this::view));
    }

    private void get(Call call) {
        call.query();
        call.answer(view(stored.table.get(id(call))));
    }

    private record LimitsView(
            long creditLimit,
            @Nullable Long paymentLimit,
            @Nullable Long dailyLimit,
            long version) {}

    private void getLimits(Call call) {
        call.query();
        // The version is read first, so a change in between makes an edit stale and is never overwritten.
        long version = stored.accounts.limitsVersion(id(call));
        Account.Limits limits = stored.table.get(id(call)).limits();
        call.answer(new LimitsView(limits.credit(), limits.payment(), limits.daily(), version));
    }

    private void setLimits(Call call) {
        call.answer(view(stored.accounts.setLimits(call.author(), id(call), newLimits(call))));
    }

    private ApprovalNeed creditSet(Call call) {
        long credit = newLimits(call).credit();
        return need(stored.table.get(id(call)), credit);
    }

    private static Account.Limits newLimits(Call call) {
        return limits(call.ruleBody("credit_limit", "payment_limit", "daily_limit"));
    }

    private void change(Call call, Function<AccountId, Account> change) {
        call.body(Set.of());
        call.answer(view(change.apply(id(call))));
    }

    private void close(Call call) {

        call.answerRepeatable(stored.accounts
                .close(id(call), handBack(call), debts::requireNoneOpen)
                .map(this::view));
    }

    private ApprovalNeed handedBack(Call call) {
        long handBack = handBack(call);
        return need(stored.table.get(id(call)), handBack).numbered(call.path("account_no"));
    }

    private static long handBack(Call call) {
        Body body = call.body(Set.of("hand_back"));
        return body.has("hand_back") ? body.whole("hand_back", 0, Long.MAX_VALUE) : 0;
    }

    /** For a request that puts this much of an account's money at risk. */
    static ApprovalNeed need(Account account, long amount) {
        return ApprovalNeed.forAmount(account.id().merchant(), account.money(amount))
                .about("accounts", account.id().accountNo());
    }

    private void statement(Call call) {
        Query query = call.query("cursor", "limit");
        call.answer(stored.lines.list(existing(call), query.serialCursor(Long.MAX_VALUE), query.limit()));
    }

    private void creditStatements(Call call) {
        Query query = call.query("cursor", "limit");
        call.answer(stored.creditStatements
                .list(existing(call), query.cursorLike(MONTH), query.limit())
                .map(CreditStatement::view));
    }

    private void creditStatement(Call call) {
        call.query();
        String month = call.path("month");
        if (!month.matches(MONTH)) {
            throw Refusal.invalid("month", "must be a month, such as 2027-01");
        }
        call.answer(
                stored.creditStatements.get(id(call), YearMonth.parse(month)).view());
    }

    private AccountView view(Account account) {
        return AccountView.of(account, clock.instant());
    }

    private AccountId existing(Call call) {
        return stored.table.get(id(call)).id();
    }

    private static AccountId id(Call call) {
        return new AccountId(call.merchant(), call.path("account_no"));
    }

    private static Account.Limits limits(Body body) {
        return new Account.Limits(
                body.has("credit_limit") ? body.whole("credit_limit", 0, Body.MAX_AMOUNT) : 0,
                body.has("payment_limit") ? body.amount("payment_limit") : null,
                body.has("daily_limit") ? body.amount("daily_limit") : null);
    }
}
