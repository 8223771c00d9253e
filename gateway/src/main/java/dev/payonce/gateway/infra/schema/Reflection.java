package dev.payonce.gateway.infra.schema;

import static java.util.Objects.requireNonNull;

import java.lang.reflect.InvocationTargetException;
import org.jspecify.annotations.Nullable;

/** Calls a method or a constructor by reflection, so that what it throws arrives as itself. */
public final class Reflection {
    @FunctionalInterface
    public interface Invocation {
        @Nullable
        Object run() throws ReflectiveOperationException;
    }

    private Reflection() {}

    public static @Nullable Object call(Invocation invocation) {
        try {
            return invocation.run();
        } catch (InvocationTargetException e) {
            throw e.getCause() instanceof RuntimeException thrown ? thrown : new IllegalStateException(e.getCause());
        } catch (ReflectiveOperationException e) {
            throw new LinkageError(e.getMessage(), e);
        }
    }

    /** For a call that never returns null. */
    public static Object make(Invocation invocation) {
        return requireNonNull(call(invocation));
    }
}
