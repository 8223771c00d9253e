package dev.payonce.gateway.infra.value;

import java.util.Map;

/** One reason to refuse a request. Each is declared as a constant of its feature, whose Javadoc the API's description shows. */
public record ProblemCode(Refusal.Kind kind, String code) {
    /** `field` is missing, unknown, repeated or malformed. */
    public static final ProblemCode INVALID_FIELD = new ProblemCode(Refusal.Kind.INVALID, "invalid_field");

    /** There is no key or session, or it is not in force. */
    public static final ProblemCode UNAUTHENTICATED = new ProblemCode(Refusal.Kind.UNAUTHENTICATED, "unauthenticated");

    /** The key lacks the scope, the user lacks the role, or the matter is the operator's. */
    public static final ProblemCode FORBIDDEN = new ProblemCode(Refusal.Kind.FORBIDDEN, "forbidden");

    /** There is no such record or route. */
    public static final ProblemCode NOT_FOUND = new ProblemCode(Refusal.Kind.NOT_FOUND, "not_found");

    /** The number was first used with another value of `field`. */
    public static final ProblemCode TERMS_DIFFER = unprocessable("terms_differ");

    /** This call takes only CNY. */
    public static final ProblemCode UNSUPPORTED_CURRENCY = unprocessable("unsupported_currency");

    /** The gateway has no room for the call now. Send it again after Retry-After. */
    public static final ProblemCode BUSY = new ProblemCode(Refusal.Kind.SHED, "busy");

    public static ProblemCode conflict(String code) {
        return new ProblemCode(Refusal.Kind.CONFLICT, code);
    }

    public static ProblemCode unprocessable(String code) {
        return new ProblemCode(Refusal.Kind.UNPROCESSABLE, code);
    }

    public Refusal refuse(String message) {
        return new Refusal(kind, code, message, Map.of());
    }

    /** Names the field at fault. */
    public Refusal refuse(String field, String message) {
        return new Refusal(kind, code, message, Map.of("field", field));
    }
}
