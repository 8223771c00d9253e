package dev.payonce.gateway.providers.channel;

import dev.payonce.gateway.infra.schema.DescribedAs;
import dev.payonce.gateway.infra.schema.Keywords;
import dev.payonce.gateway.infra.schema.TextLine;
import dev.payonce.gateway.infra.value.Refusal;
import dev.payonce.gateway.infra.value.WebUrl;
import java.util.Map;
import java.util.stream.Collectors;
import org.hibernate.validator.constraints.Range;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/**
 * A channel's settings. A field that is left out stays as it is.
 *
 * @param url The provider's host, if not its usual one. It must be https, or http on loopback.
 * @param credentials By the names in `GET /v1/admin/providers`. A .pfx file goes in Base64. Null removes one.
 * @param priority The lowest is tried first. From -1000000 to 1000000, and 0 for a new channel.
 * @param enabled Whether the channel takes new payments. A new channel does, unless this is false.
 * @param tuning Timeouts and limits, by the names in `defaults`. Null restores the provider's default.
 */
record ChannelChange(
        @DescribedAs(String.class) @TextLine(WebUrl.MAX_ROOT_CHARS) @Nullable
        String url,

        @Keywords(ChannelChange.VALUES) @Nullable ObjectNode credentials,

        @DescribedAs(Long.class) @Range(min = -1_000_000, max = 1_000_000) @Nullable
        Integer priority,

        @Nullable Boolean enabled,
        @Keywords(ChannelChange.VALUES) @Nullable ObjectNode tuning) {
    static final String VALUES = "{'additionalProperties':{'type':['string','integer','null']}}";

    ChannelPatch patch() {
        return new ChannelPatch(
                url == null ? null : WebUrl.parseRoot("url", url),
                texts("credentials", credentials),
                priority,
                enabled,
                texts("tuning", tuning));
    }

    /** A null becomes empty text, which removes the name. */
    private static Map<String, String> texts(String field, @Nullable ObjectNode values) {
        if (values == null) {
            return Map.of();
        }
        if (!values.valueStream().allMatch(value -> value.isString() || value.isIntegralNumber() || value.isNull())) {
            throw Refusal.invalid(field, "must be an object whose values are strings, whole numbers or null");
        }
        return values.propertyStream()
                .collect(Collectors.toMap(
                        Map.Entry::getKey,
                        entry -> entry.getValue().isNull()
                                ? ""
                                : entry.getValue().asString()));
    }

    @Override
    public String toString() {
        return "[channel settings]";
    }
}
