package dev.payonce.gateway.providers.connector;

import dev.payonce.gateway.infra.value.Refusal;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * The purpose that an account has declared for its payouts, and the facts that the provider wants reported with each.
 * Some providers require it. The credential is the scene and its facts' names, separated by commas.
 */
public record TransferScene(String name, List<String> facts) {
    public static final String CREDENTIAL = "transfer_scene";

    public static TransferScene of(ConnectorConfig account, String otherwise) {
        List<String> parts = Stream.of(account.credentials()
                        .getOrDefault(CREDENTIAL, otherwise)
                        .split(",", -1))
                .map(String::strip)
                .toList();
        if (parts.size() < 2 || parts.contains("")) {
            throw Refusal.invalid(
                    CREDENTIAL, "must be a scene and what it reports, separated by commas, such as " + otherwise);
        }
        return new TransferScene(parts.getFirst(), parts.subList(1, parts.size()));
    }

    /** Answers each fact with the payout's remark. */
    public List<Map<String, String>> report(String remark) {
        return facts.stream()
                .map(fact -> Map.of("info_type", fact, "info_content", remark))
                .toList();
    }
}
