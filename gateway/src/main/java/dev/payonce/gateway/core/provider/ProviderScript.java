package dev.payonce.gateway.core.provider;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.payonce.gateway.infra.http.Assets;
import dev.payonce.gateway.infra.value.Json;
import io.helidon.webserver.http.HttpRouting;
import java.util.LinkedHashMap;
import java.util.List;

/** Serves the outside providers' titles as a JavaScript module, so that no page needs a list of its own. */
public final class ProviderScript {
    private ProviderScript() {}

    public static void register(HttpRouting.Builder routing) {
        var titles = new LinkedHashMap<String, List<String>>();
        for (Provider provider : Provider.outside()) {
            titles.put(
                    provider.name(),
                    List.of(provider.title().english(), provider.title().chinese()));
        }
        byte[] script = ("export const PROVIDER_TITLES = " + Json.write(titles) + ";\n").getBytes(UTF_8);
        routing.get("/assets/providers.js", (request, response) -> Assets.send("js", script, request, response));
    }
}
