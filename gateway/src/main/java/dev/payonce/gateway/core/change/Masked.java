package dev.payonce.gateway.core.change;

/** A rule's value that holds secrets. The record shows only what {@link #masked} returns. */
public interface Masked {
    Object masked(Mask mask);

    /** Stands in for a secret. Equal secrets look alike, so the record shows which one changed and nothing more. */
    @FunctionalInterface
    interface Mask {
        String of(String secret);
    }
}
