package dev.payonce.gateway.api;

import static dev.payonce.gateway.core.api.Scope.ADMIN;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.payonce.gateway.core.api.ApprovalNeed;
import dev.payonce.gateway.core.api.Role;
import dev.payonce.gateway.core.merchant.Merchants;
import dev.payonce.gateway.infra.value.MerchantId;
import dev.payonce.gateway.infra.value.Refusal;
import dev.payonce.gateway.operations.staff.User;
import dev.payonce.gateway.operations.staff.Users;
import io.helidon.webserver.http.HttpRouting;
import java.time.Instant;
import java.util.Objects;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** {@code /v1/admin/users}. */
public record UserRoutes(Users users, Merchants merchants) {
    private static final String USER = "/v1/admin/users/{name}";

    private record View(
            String name,
            Role role,
            @Nullable Long merchant,
            boolean enabled,
            boolean authenticator,
            @Nullable Instant setUpBy,
            @Nullable Instant signedInAt,
            long version,

            @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable
            String temporaryPassword) {}

    public void register(HttpRouting.Builder routing, Guard guard) {
        routing.post("/v1/admin/users", guard.allow(this::create, this::added, ADMIN))
                .get("/v1/admin/users", guard.allow(this::list, ADMIN))
                .get(USER, guard.allow(this::get, ADMIN))
                .patch(USER, guard.allow(this::change, this::changed, ADMIN))
                .post(USER + "/reset", guard.allow(this::reset, this::wasReset, ADMIN));
    }

    private void create(Call call) {
        Body body = call.ruleBody("name", "role", "merchant");
        call.answerCreate(
                users.create(call.author(), body.text("name", 64), access(body)).map(this::view));
    }

    /** Whoever adds a user has their password, and could approve as them. A request that is wrong is refused first. */
    private ApprovalNeed added(Call call) {
        Body body = call.ruleBody("name", "role", "merchant");
        Users.requireName(body.text("name", 64));
        var _ = access(body);
        return ApprovalNeed.forChange(true);
    }

    private Users.Access access(Body body) {
        return new Users.Access(body.choice("role", Role.class), merchant(body), true);
    }

    private void list(Call call) {
        Query query = call.query("cursor", "limit");
        call.answer(users.list(query.text("cursor"), query.limit()).map(this::view));
    }

    private void get(Call call) {
        call.query();
        call.answer(view(users.get(call.path("name"))));
    }

    private void change(Call call) {
        call.answer(view(users.change(call.author(), call.path("name"), edit(call))));
    }

    /** Taking access away needs nobody else, unless it is from an admin, who could have refused the next request. */
    private ApprovalNeed changed(Call call) {
        UnaryOperator<Users.Access> edit = edit(call);
        User user = users.get(call.path("name"));
        Users.Access before = Users.Access.of(user);
        Users.Access after = edit.apply(before);
        boolean narrows = (after.role() == before.role() || after.role() == Role.READ_ONLY)
                && Objects.equals(after.merchant(), before.merchant())
                && (before.enabled() || !after.enabled());
        return ApprovalNeed.forChange(
                !isOwn(call, user) && !after.equals(before) && (!narrows || before.role() == Role.ADMIN));
    }

    private ApprovalNeed wasReset(Call call) {
        return ApprovalNeed.forChange(!isOwn(call, users.get(call.path("name"))));
    }

    private static boolean isOwn(Call call, User user) {
        return user.credential().equals(call.credential());
    }

    /** A user stays held to their merchant, unless the call frees them or their new role cannot be held to one. */
    private UnaryOperator<Users.Access> edit(Call call) {
        Body body = call.ruleBody("role", "merchant", "all_merchants", "enabled");
        Long merchant = merchant(body);
        Role role = body.has("role") ? body.choice("role", Role.class) : null;
        if (merchant != null && body.flag("all_merchants")) {
            throw Refusal.invalid("all_merchants", "cannot go with merchant");
        }
        boolean moved = merchant != null || body.flag("all_merchants") || role == Role.ADMIN || role == Role.OPERATOR;
        return old -> new Users.Access(
                role == null ? old.role() : role,
                moved ? merchant : old.merchant(),
                body.has("enabled") ? body.flag("enabled") : old.enabled());
    }

    private void reset(Call call) {
        call.ruleBody();
        call.answer(view(users.reset(call.author(), call.path("name"))));
    }

    private @Nullable Long merchant(Body body) {
        return body.has("merchant")
                ? merchants
                        .get(new MerchantId(body.whole("merchant", 1, Long.MAX_VALUE)))
                        .id()
                        .value()
                : null;
    }

    private View view(User user) {
        return view(new Users.Invited(user, null));
    }

    private View view(Users.Invited invited) {
        User user = invited.user();
        return new View(
                user.name(),
                user.role(),
                user.merchant() == null ? null : user.merchant().value(),
                user.enabled(),
                user.authenticator(),
                user.setUpBy(),
                user.signedInAt(),
                users.version(user),
                invited.password());
    }
}
