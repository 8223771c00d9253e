package dev.payonce.gateway.operations.staff;

import dev.payonce.gateway.core.api.User;

/** A signed-in browser. {@code token} is its cookie, and {@code csrf} is what its pages must send beside that. */
public record Session(User user, String token, String csrf) {
    @Override
    public String toString() {
        return user.name();
    }
}
