package dev.payonce.gateway.core.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.payonce.gateway.core.api.Access;
import dev.payonce.gateway.core.api.ApprovalNeed;
import dev.payonce.gateway.core.api.Operation;
import dev.payonce.gateway.core.api.Upload;
import dev.payonce.gateway.core.api.User;
import dev.payonce.gateway.core.degradation.AdmissionControl;
import dev.payonce.gateway.core.degradation.TimeBudget;
import dev.payonce.gateway.infra.database.Vault;
import dev.payonce.gateway.infra.file.ScratchFile;
import dev.payonce.gateway.infra.http.Connections;
import dev.payonce.gateway.infra.http.RequestParts;
import dev.payonce.gateway.infra.limit.ConcurrencyLimit;
import dev.payonce.gateway.infra.limit.HeavyWork;
import dev.payonce.gateway.infra.limit.Work;
import dev.payonce.gateway.infra.schema.MoreFields;
import dev.payonce.gateway.infra.schema.RecordReader;
import dev.payonce.gateway.infra.schema.StrictJson;
import dev.payonce.gateway.infra.value.Json;
import dev.payonce.gateway.infra.value.Refusal;
import io.helidon.webserver.http.Handler;
import io.helidon.webserver.http.ServerRequest;
import io.helidon.webserver.http.ServerResponse;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.security.DigestOutputStream;
import java.security.MessageDigest;
import java.util.HexFormat;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** Takes one operation's requests through the guard, the parser and dual approval to its method. */
final class OperationHandler implements Handler {
    private static final byte[] NO_BODY = {};

    private final Operation operation;
    private final Guard guard;
    private final AdmissionControl admissionControl;
    private final Arguments arguments;
    private final Function<HttpCall, @Nullable Object> method;
    private final Function<HttpCall, @Nullable Object> approval;
    private final @Nullable ConcurrencyLimit turns;
    private final int status;
    private final boolean uploads;
    private final boolean takesMore;

    /** With {@code turns}, the operation runs as {@link HeavyWork}, and keeps its turn until its answer is sent. */
    OperationHandler(
            Object api,
            Operation operation,
            Guard guard,
            AdmissionControl admissionControl,
            @Nullable ConcurrencyLimit turns) {
        this.turns = turns;
        this.operation = operation;
        this.guard = guard;
        this.admissionControl = admissionControl;
        arguments = new Arguments(operation, guard.merchants());
        method = asHeavyWork(arguments.bind(api, operation.method()));
        approval = operation.approval() == null
                ? _ -> ApprovalNeed.forChange(false)
                : asHeavyWork(arguments.bind(api, operation.approval()));
        status = operation.statuses().getFirst();
        uploads = operation.takes(Upload.class);
        takesMore = operation.takes(MoreFields.class);
    }

    private Function<HttpCall, @Nullable Object> asHeavyWork(Function<HttpCall, @Nullable Object> work) {
        return turns == null ? work : call -> HeavyWork.<@Nullable Object, RuntimeException>run(() -> work.apply(call));
    }

    @Override
    public void handle(ServerRequest request, ServerResponse response) throws IOException {
        var budget = new TimeBudget(guard.clock());
        Consumer<HttpCall> answer = call -> Answers.send(response, status, method.apply(call));
        if (operation.isPublic()) {
            answer.accept(new HttpCall(request, Caller.ANYONE, Map.of(), StrictJson.parse(NO_BODY), budget, null));
            return;
        }
        Caller caller = guard.authenticate(request, operation.access());
        Connections.identify(caller.requester());
        byte[] body = uploads ? NO_BODY : RequestParts.body(request);
        if (!uploads) {
            guard.verifySignature(caller, request, body);
        }
        HttpCall call = admit(request, caller, operation.reads() ? NO_BODY : body, budget);
        Work<Boolean, IOException> serve = () -> {
            if (uploads) {
                takeFile(call, answer);
            } else {
                submit(call, () -> new String(body, UTF_8), answer);
            }
            return true;
        };
        var _ = turns == null ? serve.run() : turns.take(serve);
    }

    /**
     * Nothing is stored before the caller is known to have the scope. The file's SHA-256 stands for it: in a signature,
     * and with the query in a request for approval. So an approver must send the same file.
     */
    private void takeFile(HttpCall before, Consumer<HttpCall> answer) throws IOException {
        ServerRequest request = before.request();
        Caller caller = before.caller();
        try (ScratchFile file = ScratchFile.create(arguments.fileName(before))) {
            MessageDigest digest = Vault.sha256();
            try (var out = new DigestOutputStream(
                    new BufferedOutputStream(Files.newOutputStream(file.path()), 1 << 16), digest)) {
                out.on(caller.signingSecret() != null || caller.user() != null);
                if (RequestParts.spool(request, out) == 0) {
                    throw Refusal.invalid("body", "must be the file");
                }
            }
            String sha256 = HexFormat.of().formatHex(digest.digest());
            guard.verifySignature(caller, request, sha256.getBytes(UTF_8));
            HttpCall call = before.with(new Upload(file.path()));
            var terms = new TreeMap<>(call.query());
            terms.put("sha256", sha256);
            submit(call, () -> Json.write(terms), answer);
        }
    }

    private HttpCall admit(ServerRequest request, Caller caller, byte[] body, TimeBudget budget) {
        Guard.authorize(caller, operation.access());
        if (operation.reads() && caller.user() == null && caller.merchant() != null) {
            admissionControl.requireReadRate(caller.merchant());
        }
        Map<String, String> query = RequestParts.query(request, arguments.queryNames);
        ObjectNode fields = StrictJson.parse(body);
        if (!takesMore) {
            RecordReader.refuseOthers(fields, arguments.bodyNames, "");
        }
        return new HttpCall(request, caller, query, fields, budget, null);
    }

    /** A user's write is answered before its approval is closed, so that a failure there cannot lose a secret that is shown once. */
    private void submit(HttpCall call, Supplier<String> terms, Consumer<HttpCall> answer) {
        User user = call.user();
        if (user == null || operation.reads()) {
            answer.accept(call);
            return;
        }
        var need = (ApprovalNeed) requireNonNull(approval.apply(call));
        Access access = need.adminsOnly() ? operation.access().forAdminsOnly() : operation.access();
        guard.users().submit(call.request(), user, access, need, terms.get(), both -> answer.accept(call.as(both)));
    }
}
