package dev.payonce.gateway.core.change;

import dev.payonce.gateway.infra.value.Json;
import dev.payonce.gateway.infra.value.Refusal;
import java.util.function.BiConsumer;
import java.util.function.BinaryOperator;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.MapperFeature;
import tools.jackson.databind.json.JsonMapper;

/**
 * A named value that operators can change while the gateway runs: a number, a flag, an enum or a record.
 *
 * @param perMerchant whether a merchant can have its own value in place of the installation's
 * @param limitsUsers whether it is a limit on what one user may do: only admins change it, and raising it needs approval
 * @param check sees the value in force and the new one, under the lock, and throws a {@link Refusal}
 * @param towards the next value on the way from one to another
 */
public record Switch<V>(
        String name,
        Class<V> type,
        V normal,
        String description,
        boolean perMerchant,
        boolean limitsUsers,
        BiConsumer<V, V> check,
        BinaryOperator<V> towards) {
    private static final JsonMapper STRICT = Json.MAPPER
            .rebuild()
            .disable(MapperFeature.ALLOW_COERCION_OF_SCALARS)
            .disable(DeserializationFeature.ACCEPT_FLOAT_AS_INT)
            .enable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
            .enable(DeserializationFeature.FAIL_ON_MISSING_CREATOR_PROPERTIES)
            .build();

    /** A record may also refuse a value in its constructor. */
    public static <V> Switch<V> of(String name, Class<V> type, V normal, String description) {
        return new Switch<>(name, type, normal, description, false, false, (_, _) -> {}, (_, to) -> to);
    }

    public static Switch<Long> whole(String name, long normal, long least, long most, String description) {
        return of(name, Long.class, normal, description).checked((_, to) -> {
            if (to < least || to > most) {
                throw Refusal.invalid("value", "must be a whole number, from " + least + " to " + most);
            }
        });
    }

    public Switch<V> forEachMerchant() {
        return new Switch<>(name, type, normal, description, true, limitsUsers, check, towards);
    }

    /** For a {@link #whole} switch. */
    public Switch<V> limitingUsers() {
        return new Switch<>(name, type, normal, description, perMerchant, true, check, towards);
    }

    public Switch<V> checked(BiConsumer<V, V> more) {
        return new Switch<>(name, type, normal, description, perMerchant, limitsUsers, check.andThen(more), towards);
    }

    /** A change that skips a step is refused. An expiry or a revert takes every step, each with its own entry. */
    public Switch<V> stepwise(BinaryOperator<V> next) {
        return new Switch<>(name, type, normal, description, perMerchant, limitsUsers, check, next);
    }

    /** Refuses a value that could not follow {@code current}. */
    V parseAfter(Object current, String json) {
        V next = parse(json);
        check.accept(type.cast(current), next);
        return next;
    }

    V parse(String json) {
        try {
            return STRICT.readValue(json, type);
        } catch (JacksonException e) {
            throw e.getCause() instanceof Refusal refusal
                    ? refusal
                    : Refusal.invalid("value", "must have the form of " + Json.write(normal));
        }
    }
}
