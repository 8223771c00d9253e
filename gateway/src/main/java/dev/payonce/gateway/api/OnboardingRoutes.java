package dev.payonce.gateway.api;

import static dev.payonce.gateway.api.ApprovalRule.NO_APPROVAL;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.payonce.gateway.acquiring.store.Stores;
import dev.payonce.gateway.core.api.ApprovalNeed;
import dev.payonce.gateway.core.api.Scope;
import dev.payonce.gateway.core.merchant.ApiKeys;
import dev.payonce.gateway.core.merchant.KeyRequest;
import dev.payonce.gateway.core.merchant.KeyView;
import dev.payonce.gateway.core.merchant.Merchants;
import dev.payonce.gateway.core.merchant.Merchants.Merchant;
import dev.payonce.gateway.infra.value.Created;
import dev.payonce.gateway.infra.value.MerchantId;
import io.helidon.webserver.http.HttpRouting;
import java.time.Duration;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The operator's calls on merchants and API keys. */
public record OnboardingRoutes(Merchants merchants, ApiKeys keys, Stores stores) {
    private static final Duration DEFAULT_OVERLAP = Duration.ofDays(1);
    private static final Duration LONGEST_OVERLAP = Duration.ofDays(90);

    private record MerchantView(long id, @Nullable String merchantNo, String name, long version) {
        static MerchantView of(Merchant merchant) {
            return new MerchantView(merchant.id().value(), merchant.merchantNo(), merchant.name(), merchant.version());
        }
    }

    /** The secrets are shown only to the call that issues them. */
    private record Granted(
            @JsonUnwrapped KeyView view,

            @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable
            String key,

            @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable
            String signingSecret) {
        static Created<Granted> of(ApiKeys.Grant grant) {
            ApiKeys.Issued secrets = grant.secrets();
            return secrets == null
                    ? new Created<>(new Granted(grant.view(), null, null), true)
                    : new Created<>(new Granted(grant.view(), secrets.key(), secrets.signingSecret()), false);
        }
    }

    public void register(HttpRouting.Builder routing, Guard guard) {
        routing.post("/v1/admin/merchants", guard.allow(this::createMerchant, NO_APPROVAL, Scope.ADMIN))
                .get("/v1/admin/merchants", guard.allow(this::listMerchants, Scope.ADMIN))
                .get("/v1/admin/merchants/{merchant}", guard.allow(this::getMerchant, Scope.ADMIN))
                .patch("/v1/admin/merchants/{merchant}", guard.allow(this::changeMerchant, NO_APPROVAL, Scope.ADMIN))
                .post("/v1/admin/keys", guard.allow(this::createKey, this::keyIssued, Scope.ADMIN))
                .get("/v1/admin/keys", guard.allow(this::listKeys, Scope.ADMIN))
                .get("/v1/admin/keys/{id}", guard.allow(this::getKey, Scope.ADMIN))
                .post("/v1/admin/keys/{id}/rotate", guard.allow(this::rotateKey, this::keyRotated, Scope.ADMIN))
                .post("/v1/admin/keys/{id}/revoke", guard.allow(this::revokeKey, NO_APPROVAL, Scope.ADMIN));
    }

    private void createMerchant(Call call) {
        Body body = call.ruleBody("merchant_no", "name");
        call.answerCreate(merchants
                .add(call.author(), merchantNo(body), body.text("name", 64))
                .map(MerchantView::of));
    }

    private void changeMerchant(Call call) {
        Body body = call.ruleBody("merchant_no", "name");
        String merchantNo = merchantNo(body);
        String name = body.textOrNull("name", 64);
        MerchantId id = call.merchantIn(merchants);
        call.answer(MerchantView.of(
                stores.updateMerchant(id, handle -> merchants.change(handle, call.author(), id, merchantNo, name))));
    }

    private static @Nullable String merchantNo(Body body) {
        return body.has("merchant_no") ? body.number("merchant_no") : null;
    }

    private void listMerchants(Call call) {
        Query query = call.query("name", "merchant_no", "cursor", "limit");
        call.answer(merchants
                .list(query.text("name"), query.text("merchant_no"), query.serialCursor(0), query.limit())
                .map(MerchantView::of));
    }

    private void getMerchant(Call call) {
        call.query();
        call.answer(MerchantView.of(merchants.get(call.merchantIn(merchants))));
    }

    private void createKey(Call call) {
        call.answerCreate(Granted.of(keys.grant(call.author(), keyRequest(call))));
    }

    /** A key needs no approval for what it does, so it needs one to exist. */
    private ApprovalNeed keyIssued(Call call) {
        return ApprovalNeed.forChange(
                !Scope.LOW_RISK.containsAll(keyRequest(call).scopes()));
    }

    private ApprovalNeed keyRotated(Call call) {
        return ApprovalNeed.forChange(
                !Scope.LOW_RISK.containsAll(keys.view(call.path("id")).scopes()));
    }

    private KeyRequest keyRequest(Call call) {
        Body body = call.ruleBody("key_no", "merchant", "label", "scopes", "signed", "expires_at");
        // Leaving the merchant out by mistake must not make an operator's key.
        Set<Scope> scopes = body.has("scopes") ? body.choices("scopes", Scope.class) : Scope.MERCHANT;
        MerchantId merchant = scopes.stream().anyMatch(Scope.INSTALLATION::contains) && !body.has("merchant")
                ? null
                : merchants
                        .get(new MerchantId(body.whole("merchant", 1, Long.MAX_VALUE)))
                        .id();
        return new KeyRequest(
                body.number("key_no"),
                merchant,
                requireNonNullElse(body.textOrNull("label", 64), ""),
                scopes,
                body.flag("signed"),
                body.timeOrNull("expires_at"));
    }

    private void listKeys(Call call) {
        Query query = call.query("merchant", "cursor", "limit");
        call.answer(keys.list(query.merchant(), query.cursorLike("po_[0-9A-Z]{10}"), query.limit()));
    }

    private void getKey(Call call) {
        call.query();
        call.answer(keys.view(call.path("id")));
    }

    private void rotateKey(Call call) {
        Body body = call.ruleBody("key_no", "overlap_seconds");
        Duration overlap = body.seconds("overlap_seconds", DEFAULT_OVERLAP, LONGEST_OVERLAP);
        call.answerCreate(Granted.of(keys.rotate(call.author(), call.path("id"), overlap, body.number("key_no"))));
    }

    private void revokeKey(Call call) {
        call.ruleBody();
        call.answer(keys.revoke(call.author(), call.path("id")));
    }
}
