package dev.payonce.gateway.operations.staff;

import static dev.payonce.gateway.core.api.Scope.ADMIN;
import static dev.payonce.gateway.infra.value.Refusal.Kind.CONFLICT;
import static dev.payonce.gateway.infra.value.Refusal.Kind.NOT_FOUND;
import static dev.payonce.gateway.infra.value.Refusal.Kind.UNPROCESSABLE;
import static java.util.Objects.requireNonNullElse;

import dev.payonce.gateway.core.api.Allow;
import dev.payonce.gateway.core.api.ApprovalBy;
import dev.payonce.gateway.core.api.ApprovalNeed;
import dev.payonce.gateway.core.api.Author;
import dev.payonce.gateway.core.api.Call;
import dev.payonce.gateway.core.api.Http;
import dev.payonce.gateway.core.api.Paging;
import dev.payonce.gateway.core.api.Refuses;
import dev.payonce.gateway.core.api.Role;
import dev.payonce.gateway.core.api.Roles;
import dev.payonce.gateway.core.api.Tag;
import dev.payonce.gateway.core.api.User;
import dev.payonce.gateway.core.merchant.Merchants;
import dev.payonce.gateway.infra.schema.DescribedAs;
import dev.payonce.gateway.infra.value.Created;
import dev.payonce.gateway.infra.value.MerchantId;
import dev.payonce.gateway.infra.value.Page;
import dev.payonce.gateway.infra.value.Refusal;
import jakarta.validation.constraints.Min;
import java.util.Objects;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** The people who sign in to the console. */
@Tag("Users")
public record UserApi(Users users, Merchants merchants) {
    /**
     * A new user.
     *
     * @param name The name to sign in with: 3 to 64 small letters, digits or `_ . @ -`.
     * @param role What the user may do.
     * @param merchant Holds the user to this merchant. Required for the role merchant; not allowed for admin or operator.
     */
    record UserRequest(
            String name,
            Role role,
            @DescribedAs(Long.class) @Min(1) @Nullable Long merchant) {}

    /**
     * What changes about a user. A field that is left out stays as it is.
     *
     * @param role The new role.
     * @param merchant Holds the user to this merchant.
     * @param allMerchants True frees the user of their merchant. So does the role admin or operator.
     * @param enabled False stops the user from signing in, and ends their sessions.
     */
    record UserChange(
            @Nullable Role role,
            @DescribedAs(Long.class) @Min(1) @Nullable Long merchant,
            boolean allMerchants,
            @Nullable Boolean enabled) {}

    /** Add a user of the console. A repeat shows no password. */
    @Http("POST /v1/admin/users")
    @Allow(ADMIN)
    @ApprovalBy("added")
    @Refuses({NOT_FOUND, CONFLICT, UNPROCESSABLE})
    Created<UserView> createUser(UserRequest request, Author author) {
        return users.create(author, request.name(), access(request)).map(this::view);
    }

    /** Whoever adds a user has their password, and could approve as them. A request that is wrong is refused first. */
    ApprovalNeed added(UserRequest request) {
        Users.requireName(request.name());
        var _ = access(request);
        return ApprovalNeed.forChange(true);
    }

    /** List users, by name. */
    @Http("GET /v1/admin/users")
    @Allow(ADMIN)
    @Roles(Role.ADMIN)
    Page<UserView> listUsers(Paging paging) {
        return users.list(paging.cursor(), paging.limit()).map(this::view);
    }

    /** Read a user. */
    @Http("GET /v1/admin/users/{name}")
    @Allow(ADMIN)
    @Roles(Role.ADMIN)
    UserView getUser(String name) {
        return view(users.get(name));
    }

    /** Change a user's role, or disable the user. */
    @Http("PATCH /v1/admin/users/{name}")
    @Allow(ADMIN)
    @ApprovalBy("changed")
    @Refuses({CONFLICT, UNPROCESSABLE})
    UserView changeUser(String name, UserChange change, Author author) {
        return view(users.change(author, name, edit(change)));
    }

    /** Taking access away needs nobody else, unless it is from an admin, who could have refused the next request. */
    ApprovalNeed changed(Call call, String name, UserChange change) {
        UnaryOperator<Users.Access> edit = edit(change);
        User user = users.get(name);
        Users.Access before = Users.Access.of(user);
        Users.Access after = edit.apply(before);
        boolean narrows = (after.role() == before.role() || after.role() == Role.READ_ONLY)
                && Objects.equals(after.merchant(), before.merchant())
                && (before.enabled() || !after.enabled());
        return ApprovalNeed.forChange(
                !isOwn(call, user) && !after.equals(before) && (!narrows || before.role() == Role.ADMIN));
    }

    /** Give a user a temporary password. This ends the user's sessions, and forgets the password and the authenticator. */
    @Http("POST /v1/admin/users/{name}/reset")
    @Allow(ADMIN)
    @ApprovalBy("reset")
    @Refuses({CONFLICT, UNPROCESSABLE})
    UserView resetUser(String name, Author author) {
        return view(users.reset(author, name));
    }

    ApprovalNeed reset(Call call, String name) {
        return ApprovalNeed.forChange(!isOwn(call, users.get(name)));
    }

    private static boolean isOwn(Call call, User user) {
        return user.credential().equals(call.credential());
    }

    private Users.Access access(UserRequest request) {
        return new Users.Access(request.role(), existing(request.merchant()), true);
    }

    /** A user stays held to their merchant, unless the call frees them or their new role cannot be held to one. */
    private UnaryOperator<Users.Access> edit(UserChange change) {
        Long merchant = existing(change.merchant());
        Role role = change.role();
        if (merchant != null && change.allMerchants()) {
            throw Refusal.invalid("all_merchants", "cannot go with merchant");
        }
        boolean moved = merchant != null || change.allMerchants() || role == Role.ADMIN || role == Role.OPERATOR;
        return old -> new Users.Access(
                requireNonNullElse(role, old.role()),
                moved ? merchant : old.merchant(),
                requireNonNullElse(change.enabled(), old.enabled()));
    }

    private @Nullable Long existing(@Nullable Long merchant) {
        return merchant == null
                ? null
                : merchants.get(new MerchantId(merchant)).id().value();
    }

    private UserView view(User user) {
        return UserView.of(user, users.version(user), null);
    }

    private UserView view(Users.Invited invited) {
        return UserView.of(invited.user(), users.version(invited.user()), invited.password());
    }
}
