package dev.payonce.gateway.api;

import dev.payonce.gateway.app.Areas;
import io.helidon.webserver.http.HttpRouting;

/** The routes that are not yet declared as operations. */
public final class LegacyClearing {
    private LegacyClearing() {}

    public static void register(Areas s, HttpRouting.Builder routing, Guard guard) {}
}
