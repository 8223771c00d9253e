package dev.payonce.gateway.core.provider;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.payonce.gateway.infra.http.Assets;
import dev.payonce.gateway.infra.value.Json;
import io.helidon.webserver.http.HttpRouting;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Serves the outside providers' titles, and the forms of all pay codes, as a JavaScript module, so that no page needs a list of its own. */
public final class ProviderScript {
    private ProviderScript() {}

    public static void register(HttpRouting.Builder routing) {
        var titles = new LinkedHashMap<String, List<String>>();
        for (Provider provider : Provider.outside()) {
            titles.put(
                    provider.name(),
                    List.of(provider.title().english(), provider.title().chinese()));
        }
        String payCodes = Provider.all().stream()
                .flatMap(provider -> provider.payCodes().stream())
                .map(Pattern::pattern)
                .collect(Collectors.joining("|", "^(", ")$"));
        byte[] script = """
                export const PROVIDER_TITLES = %s;
                export const PAY_CODE = new RegExp(%s);
                """.formatted(Json.write(titles), Json.write(payCodes)).getBytes(UTF_8);
        routing.get("/assets/providers.js", (request, response) -> Assets.send("js", script, request, response));
    }
}
