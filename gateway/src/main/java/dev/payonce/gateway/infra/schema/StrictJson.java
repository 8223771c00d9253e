package dev.payonce.gateway.infra.schema;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.payonce.gateway.infra.value.Refusal;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.StreamReadFeature;
import tools.jackson.core.TokenStreamContext;
import tools.jackson.core.exc.StreamConstraintsException;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.cfg.JsonNodeFeature;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/** Parses a request's body. Every refusal names its field. */
public final class StrictJson {
    private static final int MAX_DEPTH = 8;
    private static final JsonMapper STRICT = JsonMapper.builder(JsonFactory.builder()
                    .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
                    .streamReadConstraints(StreamReadConstraints.builder()
                            .maxNestingDepth(MAX_DEPTH)
                            .maxNumberLength(64)
                            .maxNameLength(256)
                            .build())
                    .build())
            .enable(JsonNodeFeature.USE_BIG_DECIMAL_FOR_FLOATS)
            .build();

    private StrictJson() {}

    /** An empty body is an empty object. */
    public static ObjectNode parse(byte[] body) {
        if (body.length == 0) {
            return STRICT.createObjectNode();
        }
        try (JsonParser parser = STRICT.createParser(decode(body))) {
            try {
                if (STRICT.readTree(parser) instanceof ObjectNode object) {
                    return object;
                }
                throw Refusal.invalid("body", "must be a JSON object");
            } catch (JacksonException | NumberFormatException e) {
                throw Refusal.invalid(fieldAt(parser), problem(e));
            }
        }
    }

    /** Whether every name and text in the value can be stored. */
    public static boolean isStorable(JsonNode node) {
        return node.isString()
                ? Text.isStorable(node.stringValue())
                : node.propertyNames().stream().allMatch(Text::isStorable)
                        && node.valueStream().allMatch(StrictJson::isStorable);
    }

    /** Given bytes, the parser would guess at UTF-16 and let over-long sequences through. */
    private static String decode(byte[] bytes) {
        try {
            return UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
        } catch (CharacterCodingException _) {
            throw Refusal.invalid("body", "is not UTF-8");
        }
    }

    /** The parser's own message may quote the text, which may be a pay code. */
    private static String problem(RuntimeException e) {
        if (e instanceof StreamConstraintsException) {
            return "is too long, or is nested more than " + MAX_DEPTH + " deep";
        }
        return String.valueOf(e.getMessage()).startsWith("Duplicate") ? "is repeated" : "is not valid JSON";
    }

    private static String fieldAt(JsonParser parser) {
        String outermost = null;
        for (TokenStreamContext at = parser.streamReadContext(); at != null; at = at.getParent()) {
            outermost = at.currentName() == null ? outermost : at.currentName();
        }
        return requireNonNullElse(outermost, "body");
    }
}
