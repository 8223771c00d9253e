package dev.payonce.gateway.infra.value;

import java.util.HashMap;
import java.util.Map;

/** A request that was turned away with nothing recorded and nothing sent. The message is fit to show the caller. */
public final class Refusal extends RuntimeException {
    private static final long serialVersionUID = 1L;

    /** Why, as the HTTP status that says so. */
    public enum Kind {
        INVALID(400),
        UNAUTHENTICATED(401),
        FORBIDDEN(403),
        NOT_FOUND(404),
        TIMED_OUT(408),
        CONFLICT(409),
        TOO_LARGE(413),
        UNPROCESSABLE(422),
        THROTTLED(429),
        SHED(503),
        UNKNOWN(500);

        public final int status;

        Kind(int status) {
            this.status = status;
        }
    }

    /** Something that a program needs in order to act on a refusal. */
    @SuppressWarnings("UnusedTypeParameter") // It types the value, here and in the description.
    public record Fact<T>(String name) implements NamedField {}

    private final Kind kind;
    private final String code;
    private final transient Map<String, ?> facts;

    /** {@code facts} are what a program needs to act on the refusal, such as the field at fault. */
    Refusal(Kind kind, String code, String message, Map<String, ?> facts) {
        super(message, null, false, false);
        this.kind = kind;
        this.code = code;
        this.facts = facts;
    }

    public static Refusal invalid(String field, String problem) {
        return ProblemCode.INVALID_FIELD.refuse(field, field + " " + problem);
    }

    public static Refusal notFound(String what) {
        return ProblemCode.NOT_FOUND.refuse("There is no " + what + ".");
    }

    public static Refusal shed(String message) {
        return ProblemCode.BUSY.refuse(message + " Nothing was recorded or sent.");
    }

    /** Refuses a repeated business number whose terms differ from those stored under it. */
    public static void unlessSame(String field, Object stored, Object requested) {
        if (!stored.equals(requested)) {
            String message = "This number was first used with " + field + " " + stored + ".";
            throw ProblemCode.TERMS_DIFFER.refuse(field, message);
        }
    }

    public <T> Refusal with(Fact<T> fact, T value) {
        var more = new HashMap<String, Object>(facts);
        more.put(fact.name(), value);
        return new Refusal(kind, code, String.valueOf(getMessage()), more);
    }

    /** Whether the request was turned away only for now, with 429 or 503. */
    public boolean isShed() {
        return kind == Kind.SHED || kind == Kind.THROTTLED;
    }

    public Kind kind() {
        return kind;
    }

    public String code() {
        return code;
    }

    public Map<String, ?> facts() {
        return facts;
    }
}
