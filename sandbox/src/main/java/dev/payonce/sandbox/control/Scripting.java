package dev.payonce.sandbox.control;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.payonce.sandbox.books.Account;
import dev.payonce.sandbox.books.Accounts;
import dev.payonce.sandbox.books.Operation;
import dev.payonce.sandbox.books.Provider;
import dev.payonce.sandbox.network.Dialect;
import dev.payonce.sandbox.script.Behaviour;
import dev.payonce.sandbox.script.Cue;
import dev.payonce.sandbox.script.Fault;
import dev.payonce.sandbox.script.Faults;
import dev.payonce.sandbox.script.PayCodes;
import dev.payonce.sandbox.script.Payer;
import dev.payonce.sandbox.store.Json;
import dev.payonce.sandbox.wire.Problem;
import dev.payonce.sandbox.wire.Reply;
import dev.payonce.sandbox.wire.Urls;
import io.helidon.webserver.http.HttpRules;
import io.helidon.webserver.http.HttpService;
import io.helidon.webserver.http.ServerRequest;
import java.util.List;
import java.util.Map;

/** The control calls that set the scene: accounts, pay codes, faults and rotations. */
public final class Scripting implements HttpService {
    private static final int MAX_NAME_LENGTH = 200;

    private final Map<Provider, Dialect> dialects;
    private final Accounts accounts;
    private final PayCodes payCodes;
    private final Faults faults;

    public Scripting(Map<Provider, Dialect> dialects, Accounts accounts, PayCodes payCodes, Faults faults) {
        this.dialects = dialects;
        this.accounts = accounts;
        this.payCodes = payCodes;
        this.faults = faults;
    }

    @Override
    public void routing(HttpRules rules) {
        rules.put("/sandbox/accounts/{provider}/{name}", Reply.answering(this::enrol))
                .post("/sandbox/pay-codes", Reply.answering(this::issuePayCode))
                .post("/sandbox/faults", Reply.answering(this::addFault))
                .delete("/sandbox/faults", Reply.answering(this::clearFaults))
                .post("/sandbox/rotations", Reply.answering(this::rotate));
    }

    private Object enrol(ServerRequest request) {
        var path = request.path().pathParameters();
        Provider provider = Requests.oneOf("the provider", path.get("provider"), List.of(Provider.values()));
        String name = path.get("name");
        if (name.length() > MAX_NAME_LENGTH) {
            throw Problem.invalid("the name must be at most " + MAX_NAME_LENGTH + " characters");
        }
        Account.Mode mode = requireNonNullElse(
                Requests.read(request, Requests.Enrolment.class).mode(), Account.Mode.KEY);
        Account account = accounts.enrol(provider, name, mode);
        if (!account.name().equals(name)) {
            throw Problem.conflict(name + " would get the same id as " + account.name() + "; choose another name");
        }
        if (account.mode() != mode && provider != Provider.UNIONPAY) {
            throw Problem.conflict(name + " is already enrolled in " + Json.name(account.mode()) + " mode");
        }
        return Map.of("url", Urls.root(request), "payee", account.payee(), "credentials", credentials(account));
    }

    private Object issuePayCode(ServerRequest request) {
        var wanted = Requests.read(request, Requests.PayCode.class);
        var payer = new Payer(requireNonNullElse(wanted.behaviour(), Behaviour.PAY), Requests.delay(wanted.afterMs()));
        return Map.of("pay_code", payCodes.issue(Requests.required("provider", wanted.provider()), payer));
    }

    private Object addFault(ServerRequest request) {
        var wanted = Requests.read(request, Requests.NewFault.class);
        Operation operation = Requests.required("operation", wanted.operation());
        Fault fault = Requests.required("fault", wanted.fault());
        int times = requireNonNullElse(wanted.times(), 1);
        if (!fault.canBefall(operation)) {
            throw Problem.invalid("the fault " + Json.name(fault) + " does not apply to " + Json.name(operation));
        }
        if (times < 1 && times != Faults.UNTIL_CLEARED) {
            throw Problem.invalid("times must be at least 1, or -1 for until cleared");
        }
        Account account = Requests.account(accounts, wanted.payee());
        if (fault == Fault.BOUNCES && account.provider() != Provider.ALIPAY) {
            throw Problem.invalid("payouts bounce only at Alipay");
        }
        if (!faults.add(account.payee(), operation, Cue.of(fault, Requests.delay(wanted.afterMs())), times)) {
            throw Problem.conflict("the account already has " + Faults.MAX_PER_ACCOUNT + " faults waiting");
        }
        return wanted;
    }

    private Object clearFaults(ServerRequest request) {
        String payee = Requests.account(accounts, Urls.parameters(request).get("payee"))
                .payee();
        faults.clear(payee);
        return Map.of("payee", payee);
    }

    private Object rotate(ServerRequest request) {
        var wanted = Requests.read(request, Requests.Rotation.class);
        Account account = Requests.account(accounts, wanted.payee());
        if (account.provider() == Provider.ALIPAY && account.mode() == Account.Mode.KEY) {
            throw Problem.conflict("Alipay rotates only in certificate mode");
        }
        Account rotated = accounts.rotate(account.payee(), requireNonNullElse(wanted.alternate(), false));
        credentials(rotated);
        return Map.of("payee", rotated.payee(), "rotations", rotated.rotations());
    }

    private Map<String, String> credentials(Account account) {
        return requireNonNull(dialects.get(account.provider())).credentials(account);
    }
}
