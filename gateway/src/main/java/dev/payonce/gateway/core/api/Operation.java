package dev.payonce.gateway.core.api;

import dev.payonce.gateway.infra.file.Download;
import dev.payonce.gateway.infra.value.Created;
import dev.payonce.gateway.infra.value.Json;
import dev.payonce.gateway.infra.value.MerchantId;
import dev.payonce.gateway.infra.value.Page;
import java.lang.reflect.Method;
import java.lang.reflect.Parameter;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One operation, as its method declares it. The server and the API's description both read this, and nothing else. */
public record Operation(
        String verb,
        String path,
        Access access,
        Method method,
        @Nullable Method approval) {
    private static final Set<Role> STAFF = Set.of(Role.ADMIN, Role.OPERATOR, Role.FINANCE, Role.READ_ONLY);

    /** Throws if a declaration leaves a question of authority open. */
    public static List<Operation> declaredIn(Class<?> api) {
        return Stream.of(api.getDeclaredMethods())
                .filter(method -> method.isAnnotationPresent(Http.class))
                .map(Operation::of)
                .toList();
    }

    private static Operation of(Method method) {
        String[] route = method.getAnnotation(Http.class).value().split(" ", 2);
        boolean reading = route[0].equals("GET");
        require(method, method.isAnnotationPresent(Allow.class), "must state its scopes");
        List<Scope> scopes = List.of(method.getAnnotation(Allow.class).value());
        require(
                method,
                !route[1].contains("{merchant}") || scopes.equals(List.of(Scope.ADMIN)),
                "names a merchant in its path, which only the admin scope may");

        Roles stated = method.getAnnotation(Roles.class);
        Set<Role> roles = reading ? STAFF : Set.of(Role.ADMIN);
        if (stated != null) {
            roles = stated.value().length == 0 ? Set.of() : EnumSet.of(Role.ADMIN, stated.value());
        }
        boolean usersWrite =
                !reading && (scopes.contains(Scope.ADMIN) || !Collections.disjoint(Role.ADMIN.scopes(), scopes));
        ApprovalBy approval = method.getAnnotation(ApprovalBy.class);
        require(
                method,
                !usersWrite || (approval != null) != method.isAnnotationPresent(NoApproval.class),
                "must have either @ApprovalBy or @NoApproval");
        method.setAccessible(true);
        return new Operation(
                route[0],
                route[1],
                new Access(scopes, roles),
                method,
                approval == null ? null : sibling(method, approval.value()));
    }

    private static Method sibling(Method operation, String name) {
        List<Method> named = Stream.of(operation.getDeclaringClass().getDeclaredMethods())
                .filter(each -> each.getName().equals(name) && each.getReturnType() == ApprovalNeed.class)
                .toList();
        require(operation, named.size() == 1, "needs one method " + name + " that returns its ApprovalNeed");
        named.getFirst().setAccessible(true);
        return named.getFirst();
    }

    private static void require(Method method, boolean holds, String rule) {
        if (!holds) {
            throw new IllegalStateException("The operation " + method.getName() + " " + rule);
        }
    }

    public boolean reads() {
        return verb.equals("GET");
    }

    public boolean isPublic() {
        return access.scopes().isEmpty();
    }

    /** Whether it reads a file, or may answer with a list or a file. One that waits for news is not counted. */
    public boolean isBulky() {
        return takes(Upload.class)
                || takes(FileForm.class)
                || (List.of(Page.class, Download.class).contains(method.getReturnType()) && !takes(Wait.class));
    }

    public boolean drawsPicture() {
        Produces produces = method.getAnnotation(Produces.class);
        return produces != null && produces.value()[0].startsWith("image/");
    }

    public boolean takes(Class<?> type) {
        return List.of(method.getParameterTypes()).contains(type);
    }

    public boolean isInPath(Parameter parameter) {
        return path.contains("{" + Json.nameOf(parameter.getName()) + "}");
    }

    /** The records that the query is made of. */
    public List<Class<?>> queryParts() {
        return Stream.of(method.getParameterTypes())
                .filter(type -> type.isAnnotationPresent(Query.class))
                .toList();
    }

    /** The records that the JSON body is made of. The first names it. */
    public List<Class<?>> bodyParts() {
        var parts = new ArrayList<Class<?>>();
        for (Parameter parameter : method.getParameters()) {
            Class<?> type = parameter.getType();
            if (type.isRecord()
                    && !isInPath(parameter)
                    && !type.isAnnotationPresent(Query.class)
                    && !List.of(MerchantId.class, Author.class, Upload.class).contains(type)) {
                parts.add(type);
            }
        }
        if (takes(Author.class) && !takes(Upload.class)) {
            parts.add(RuleChange.class);
        }
        return parts;
    }

    /** The first is the usual one. */
    public List<Integer> statuses() {
        Responds stated = method.getAnnotation(Responds.class);
        Class<?> answer = method.getReturnType();
        return stated != null
                ? IntStream.of(stated.value()).boxed().toList()
                : List.of(answer == Created.class ? 201 : answer == void.class ? 204 : 200);
    }
}
