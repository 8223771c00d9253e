package dev.payonce.sandbox.control;

import static java.util.Objects.requireNonNullElse;

import dev.payonce.sandbox.bills.Day;
import dev.payonce.sandbox.bills.Days;
import dev.payonce.sandbox.bills.Movement;
import dev.payonce.sandbox.bills.Movement.Kind;
import dev.payonce.sandbox.bills.Plant;
import dev.payonce.sandbox.books.Account;
import dev.payonce.sandbox.books.Accounts;
import dev.payonce.sandbox.books.Provider;
import dev.payonce.sandbox.store.Json;
import dev.payonce.sandbox.wire.Problem;
import dev.payonce.sandbox.wire.Reply;
import dev.payonce.sandbox.wire.Urls;
import io.helidon.webserver.http.HttpRules;
import io.helidon.webserver.http.HttpService;
import io.helidon.webserver.http.ServerRequest;
import java.util.List;
import java.util.Set;
import java.util.function.ToLongFunction;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** The control calls about bills: ending a day, choosing a layout, and an account's totals. */
public final class DayEnds implements HttpService {
    private static final int MAX_PLANTS = 1000;
    private static final long MAX_FEN = 100_000_000_00L;
    private static final Pattern NUMBER = Pattern.compile("[\\w|*@-]{1,64}");

    private final Accounts accounts;
    private final Days days;

    public DayEnds(Accounts accounts, Days days) {
        this.accounts = accounts;
        this.days = days;
    }

    @Override
    public void routing(HttpRules rules) {
        rules.post("/sandbox/day-ends", Reply.answering(this::end))
                .post("/sandbox/bill-layouts", Reply.answering(this::chooseLayout))
                .get("/sandbox/balances", Reply.answering(this::balance));
    }

    private Object end(ServerRequest request) {
        var wanted = Requests.read(request, Requests.DayEnd.class);
        List<Requests.@Nullable Difference> differences = requireNonNullElse(wanted.plant(), List.of());
        if (differences.size() > MAX_PLANTS) {
            throw Problem.invalid("plant takes at most " + MAX_PLANTS + " differences");
        }
        List<Plant> plants = differences.stream()
                .map(each -> plant(Requests.required("each difference", each)))
                .toList();
        Day day = days.end(Requests.account(accounts, wanted.payee()), plants);
        return Json.object().put("date", day.date().toString()).set("totals", totals(day.movements()));
    }

    private Object chooseLayout(ServerRequest request) {
        var wanted = Requests.read(request, Requests.BillLayout.class);
        Day.Layout layout = Requests.required("layout", wanted.layout());
        Account account = Requests.account(accounts, wanted.payee());
        if (account.provider() != Provider.WECHAT) {
            throw Problem.conflict("only WeChat Pay has more than one layout");
        }
        days.choose(account, layout);
        return wanted;
    }

    private Object balance(ServerRequest request) {
        return totals(days.movements(
                Requests.account(accounts, Urls.parameters(request).get("payee"))));
    }

    private static Plant plant(Requests.Difference wanted) {
        Plant.Kind kind = Requests.required("kind", wanted.kind());
        if (kind != Plant.Kind.THEIRS_ONLY && kind != Plant.Kind.ADJUSTMENT) {
            Requests.required("number", wanted.number());
        }
        if (wanted.number() != null && !NUMBER.matcher(wanted.number()).matches()) {
            throw Problem.invalid("number must be 1 to 64 letters, digits and _ - | * @");
        }
        Long fen = wanted.amount();
        if (fen != null) {
            long leastFen = switch (kind) {
                case THEIRS_ONLY, AMOUNT -> 1;
                case FEE -> 0;
                case ADJUSTMENT -> -MAX_FEN;
                case NEXT_DAY, STATE, DUPLICATE, MISSING -> throw Problem.invalid(Json.name(kind) + " takes no amount");
            };
            if (fen < leastFen || fen > MAX_FEN) {
                throw Problem.invalid("amount must be from " + leastFen + " to " + MAX_FEN);
            }
            if (kind == Plant.Kind.ADJUSTMENT && fen == 0) {
                throw Problem.invalid("an adjustment's amount cannot be 0");
            }
        }
        return new Plant(kind, wanted.number(), fen);
    }

    private static ObjectNode totals(List<Movement> movements) {
        return Json.object()
                .put("payments", sum(movements, Movement::signedFen, Kind.PAYMENT))
                .put("refunds", -sum(movements, Movement::signedFen, Kind.REFUND, Kind.REFUND_RETURN))
                .put("reversals", -sum(movements, Movement::signedFen, Kind.REVERSAL))
                .put(
                        "fees",
                        sum(movements, Movement::feeFen, Kind.PAYMENT, Kind.REFUND, Kind.REFUND_RETURN, Kind.REVERSAL))
                .put("payouts", -sum(movements, Movement::signedFen, Kind.PAYOUT, Kind.BOUNCE))
                .put("others", sum(movements, Movement::netFen, Kind.OTHER))
                .put("adjustments", sum(movements, Movement::netFen, Kind.ADJUSTMENT))
                .put("net", sum(movements, Movement::netFen, Kind.values()));
    }

    private static long sum(List<Movement> movements, ToLongFunction<Movement> fen, Kind... kinds) {
        Set<Kind> counted = Set.of(kinds);
        return movements.stream()
                .filter(movement -> counted.contains(movement.kind()))
                .mapToLong(fen)
                .sum();
    }
}
