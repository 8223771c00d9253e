package dev.payonce.gateway.core.api;

import dev.payonce.gateway.infra.value.MerchantId;
import org.jspecify.annotations.Nullable;

/** Who is behind a request: a key or a user. */
public interface Call {
    /** Whose records the call is about. */
    MerchantId merchant();

    /** Names the key, or the user and the approver, in a record of who did what. */
    String credential();

    boolean has(Scope scope);

    /** Null for a key. */
    @Nullable
    User user();

    /** For an operation whose own request record has some of {@link RuleChange}'s fields. Others take an {@link Author}. */
    Author author();
}
