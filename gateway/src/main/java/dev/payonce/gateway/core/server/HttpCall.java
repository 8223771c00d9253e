package dev.payonce.gateway.core.server;

import dev.payonce.gateway.core.api.Author;
import dev.payonce.gateway.core.api.Call;
import dev.payonce.gateway.core.api.RuleChange;
import dev.payonce.gateway.core.api.Scope;
import dev.payonce.gateway.core.api.Upload;
import dev.payonce.gateway.core.api.User;
import dev.payonce.gateway.core.degradation.TimeBudget;
import dev.payonce.gateway.infra.schema.RecordReader;
import dev.payonce.gateway.infra.value.MerchantId;
import dev.payonce.gateway.infra.value.Refusal;
import io.helidon.webserver.http.ServerRequest;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** One request whose caller is let in, with its query and body parsed. */
record HttpCall(
        ServerRequest request,
        Caller caller,
        Map<String, String> query,
        ObjectNode body,
        TimeBudget budget,
        @Nullable Upload upload)
        implements Call {
    @Override
    public MerchantId merchant() {
        if (caller.merchant() == null) {
            throw Refusal.invalid(Guard.MERCHANT.defaultCase(), "must name the merchant that this call is about");
        }
        return caller.merchant();
    }

    @Override
    public String credential() {
        return caller.credential();
    }

    @Override
    public boolean has(Scope scope) {
        return caller.scopes().contains(scope);
    }

    @Override
    public @Nullable User user() {
        return caller.user();
    }

    @Override
    public Author author() {
        return Authors.of(credential(), RecordReader.of(RuleChange.class).read(body), request);
    }

    HttpCall as(String credential) {
        return new HttpCall(request, caller.as(credential), query, body, budget, upload);
    }

    HttpCall with(Upload file) {
        return new HttpCall(request, caller, query, body, budget, file);
    }

    /** The body may hold a pay code. */
    @Override
    public String toString() {
        return "A call by " + caller;
    }
}
