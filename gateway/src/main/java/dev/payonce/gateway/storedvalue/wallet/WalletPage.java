package dev.payonce.gateway.storedvalue.wallet;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.payonce.gateway.acquiring.store.Stores;
import dev.payonce.gateway.core.api.Paging;
import dev.payonce.gateway.core.instruction.InstructionNo;
import dev.payonce.gateway.infra.http.Assets;
import dev.payonce.gateway.infra.http.Pages;
import dev.payonce.gateway.infra.http.QrCodes;
import dev.payonce.gateway.infra.http.RequestParts;
import dev.payonce.gateway.infra.limit.Rate;
import dev.payonce.gateway.infra.limit.Throttle;
import dev.payonce.gateway.infra.schema.RecordReader;
import dev.payonce.gateway.infra.schema.Text;
import dev.payonce.gateway.infra.value.Json;
import dev.payonce.gateway.infra.value.OrderNo;
import dev.payonce.gateway.infra.value.Page;
import dev.payonce.gateway.infra.value.ProblemCode;
import dev.payonce.gateway.infra.value.Refusal;
import dev.payonce.gateway.storedvalue.account.Account;
import dev.payonce.gateway.storedvalue.account.AccountId;
import dev.payonce.gateway.storedvalue.account.AccountTable;
import dev.payonce.gateway.storedvalue.account.Decline;
import dev.payonce.gateway.storedvalue.account.StatementLines;
import io.helidon.webserver.http.Handler;
import io.helidon.webserver.http.HttpRouting;
import io.helidon.webserver.http.ServerRequest;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** {@code /wallet}: the payer's page, which is the same for everyone, and the calls that it makes with a link's token. */
public record WalletPage(
        Links links,
        PayCodes codes,
        Purchases purchases,
        AccountTable accounts,
        StatementLines lines,
        Stores stores,
        InstantSource clock) {
    public static final String PATH = "/wallet";
    /** The wallet page is calling too often for one account. */
    static final ProblemCode TOO_MANY_CALLS = new ProblemCode(Refusal.Kind.THROTTLED, "too_many_calls");

    private static final String ORDER = PATH + "/orders/{number}/{order_no}";

    private static final int HISTORY_LINES = 20;
    private static final Pattern TICKETS = Pattern.compile("([0-9a-f]{32}(-[0-9a-f]{32}){0,2})?");
    /** For each account, and well above what several open pages ask. */
    private static final Throttle<AccountId> CALLS = new Throttle<>(new Rate(100, Duration.ofMillis(50)));

    /** {@code barred} is why it cannot pay at all, if it cannot. */
    private record Card(
            String merchant,
            String accountNo,
            String currency,
            long balance,
            long bonus,
            long held,
            long creditUsed,
            long creditLimit,
            @Nullable Decline barred) {}

    /** The card, and what came of those of the page's pay codes that a till has sent, by their tickets. */
    private record News(Card card, Map<String, Receipt> results) {}

    private record Code(String payCode, String qrSvg, String ticket, long lifeMs) {}

    public void register(HttpRouting.Builder routing) {
        routing.get(
                        PATH,
                        (_, response) -> Pages.sendHtml(response, new String(Assets.read("/pages/wallet.html"), UTF_8)))
                .get(PATH + "/card", linked(this::news))
                .get(PATH + "/history", linked(this::history))
                .post(PATH + "/pay-codes", admitted((link, _) -> code(link)))
                .get(ORDER, linked((account, request) -> purchases.of(account, orderNo(request), number(request))))
                .post(
                        ORDER + "/pay",
                        linked((account, request) -> purchases.pay(account, orderNo(request), number(request))));
    }

    public Handler linked(BiFunction<AccountId, ServerRequest, Object> route) {
        return admitted((link, request) -> route.apply(link.account(), request));
    }

    public Handler admitted(BiFunction<Links.Admitted, ServerRequest, Object> route) {
        return (request, response) -> {
            Links.Admitted link = links.admit(RequestParts.bearerToken(request).orElse(""));
            if (!CALLS.tryTake(link.account())) {
                throw TOO_MANY_CALLS.refuse("This card is being asked for too often.");
            }
            Pages.send(response, "application/json", Json.MAPPER.writeValueAsBytes(route.apply(link, request)));
        };
    }

    /** Results are read first, so the balance that comes with one is never older than it. */
    private News news(AccountId id, ServerRequest request) {
        var results = new HashMap<String, Receipt>();
        String tickets = request.query().first("tickets").orElse("");
        if (!TICKETS.matcher(tickets).matches()) {
            throw Refusal.invalid("tickets", "must be at most three of those that came with pay codes");
        }
        Stream.of(tickets.split("-", -1))
                .filter(ticket -> !ticket.isEmpty())
                .forEach(ticket -> purchases.ofTicket(id, ticket).ifPresent(receipt -> results.put(ticket, receipt)));
        Account account = accounts.get(id);
        var card = new Card(
                stores.of(id.merchant()).merchantName(),
                id.accountNo(),
                account.currency().getCurrencyCode(),
                account.balance(),
                account.bonus(),
                account.held(),
                account.creditUsed(),
                account.limits().credit(),
                account.standing().orElse(null));
        return new News(card, results);
    }

    private Page<StatementLines.Line> history(AccountId id, ServerRequest request) {
        Paging paging = RecordReader.of(Paging.class).read(RequestParts.query(request, Set.of("cursor")));
        return lines.list(id, paging.serialCursor(Long.MAX_VALUE), HISTORY_LINES);
    }

    /** It works only while the link does. */
    private Code code(Links.Admitted link) {
        Instant now = clock.instant();
        PayCodes.Issued code = codes.issue(accounts.get(link.account()), CodeSeal.Source.LINK, links.serial(link), now);
        return new Code(
                code.payCode(),
                new String(QrCodes.svg(code.payCode()), UTF_8),
                purchases.ticket(code),
                Duration.between(now, code.expiresAt()).toMillis());
    }

    private static OrderNo orderNo(ServerRequest request) {
        return new OrderNo(
                Text.number("order_no", request.path().pathParameters().get("order_no")));
    }

    private static InstructionNo number(ServerRequest request) {
        return InstructionNo.parse(request.path().pathParameters().get("number"))
                .orElseThrow(() -> Refusal.notFound("such order"));
    }
}
