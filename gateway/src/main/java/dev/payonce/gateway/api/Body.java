package dev.payonce.gateway.api;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.payonce.gateway.infra.value.Money;
import dev.payonce.gateway.infra.value.Refusal;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Currency;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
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

/** A request's JSON object, read strictly. Every refusal names its field. A null is the same as an absent field. */
public final class Body {
    public static final long MAX_AMOUNT = Money.MAX_MINOR;

    private static final int MAX_DEPTH = 8;
    private static final int MAX_OBJECT_CHARS = 4096;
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

    private final JsonNode object;

    /** An empty body is an empty object. Fields other than the {@code known} ones are refused. */
    Body(byte[] bytes, Set<String> known) {
        this(new Body(bytes).object, known);
    }

    /** Takes any fields, for a second look at a body that its route has checked. */
    Body(byte[] bytes) {
        this.object = bytes.length == 0 ? STRICT.createObjectNode() : parse(decode(bytes));
    }

    private Body(JsonNode object, Set<String> known) {
        this.object = object;
        for (String name : object.propertyNames()) {
            if (!known.contains(name)) {
                throw Refusal.invalid(name, "is not a field of this request");
            }
        }
    }

    /** Given bytes, the parser would guess at UTF-16 and let over-long sequences through. */
    private static String decode(byte[] bytes) {
        try {
            return UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
        } catch (CharacterCodingException _) {
            throw Refusal.invalid("body", "is not UTF-8");
        }
    }

    private static JsonNode parse(String text) {
        try (JsonParser parser = STRICT.createParser(text)) {
            try {
                JsonNode root = STRICT.readTree(parser);
                if (root == null || !root.isObject()) {
                    throw Refusal.invalid("body", "must be a JSON object");
                }
                return root;
            } catch (JacksonException | NumberFormatException e) {
                throw Refusal.invalid(fieldAt(parser), problem(e));
            }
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

    public boolean has(String name) {
        return object.hasNonNull(name);
    }

    public String text(String name, int maxChars) {
        return Text.line(name, string(name), maxChars);
    }

    public @Nullable String textOrNull(String name, int maxChars) {
        return has(name) ? text(name, maxChars) : null;
    }

    /** A value of any type, as JSON text. */
    public String json(String name) {
        return required(name).toString();
    }

    public String number(String name) {
        return Text.number(name, string(name));
    }

    public long amount(String name) {
        return integer(name, 1, MAX_AMOUNT, "a whole number of minor units");
    }

    /** Zero if absent. */
    public long signedAmount(String name) {
        return has(name) ? integer(name, -MAX_AMOUNT, MAX_AMOUNT, "a whole number of minor units") : 0;
    }

    public Duration seconds(String name, Duration otherwise, Duration longest) {
        return has(name) ? Duration.ofSeconds(integer(name, 0, longest.toSeconds(), "whole seconds")) : otherwise;
    }

    public long whole(String name, long least, long most) {
        return integer(name, least, most, "a whole number");
    }

    public LocalDate date(String name) {
        return Text.date(name, string(name));
    }

    public boolean flag(String name) {
        if (has(name) && !object.get(name).isBoolean()) {
            throw Refusal.invalid(name, "must be true or false");
        }
        return has(name) && object.get(name).booleanValue();
    }

    public @Nullable Instant timeOrNull(String name) {
        return has(name) ? Text.time(name, string(name)) : null;
    }

    public <E extends Enum<E>> E choice(String name, Class<E> type) {
        return Text.choice(name, string(name), type);
    }

    public <E extends Enum<E>> Set<E> choices(String name, Class<E> type) {
        JsonNode list = required(name);
        if (!list.isArray() || !list.valueStream().allMatch(JsonNode::isString)) {
            throw Refusal.invalid(name, "must be a list of strings");
        }
        return list.valueStream()
                .map(item -> Text.choice(name, item.stringValue(), type))
                .collect(Collectors.toUnmodifiableSet());
    }

    /** An object whose values are strings or whole numbers, as text. A null is empty text, and an absent object is empty. */
    Map<String, String> assignments(String name) {
        JsonNode given = has(name) ? object.get(name) : STRICT.createObjectNode();
        if (!given.isObject()
                || !given.valueStream()
                        .allMatch(value -> value.isString() || value.isIntegralNumber() || value.isNull())
                || texts(given).flatMapToInt(String::codePoints).anyMatch(Text::isBroken)) {
            throw Refusal.invalid(name, "must be an object whose values are strings, whole numbers or null");
        }
        return given.propertyStream()
                .collect(Collectors.toMap(
                        Map.Entry::getKey,
                        field -> field.getValue().isNull()
                                ? ""
                                : field.getValue().asString()));
    }

    /** An object inside this one. Its fields go by their whole path, such as {@code recipient.name}. */
    public Body inner(String name, Set<String> known) {
        JsonNode value = required(name);
        if (!value.isObject()) {
            throw Refusal.invalid(name, "must be a JSON object");
        }
        ObjectNode fields = STRICT.createObjectNode();
        value.forEachEntry((field, content) -> fields.set(name + "." + field, content));
        return new Body(fields, known);
    }

    /** Reads each object of a list. A refusal names its field by its whole path, such as {@code ious[3].amount}. */
    public <T> List<T> items(String name, int most, Set<String> known, Function<Body, T> reader) {
        JsonNode list = required(name);
        if (!list.isArray()
                || list.isEmpty()
                || list.size() > most
                || !list.valueStream().allMatch(JsonNode::isObject)) {
            throw Refusal.invalid(name, "must be a list of 1 to " + most + " objects");
        }
        var items = new ArrayList<T>();
        try {
            list.forEach(item -> items.add(reader.apply(new Body(item, known))));
            return items;
        } catch (Refusal refusal) {
            String path = name + "[" + items.size() + "].";
            throw new Refusal(
                    refusal.kind(),
                    refusal.code(),
                    path + refusal.getMessage(),
                    Map.of("field", path + refusal.facts().get("field")));
        }
    }

    public Currency currency(String name) {
        return Text.currency(name, string(name));
    }

    /** Refuses any currency but the one that the providers take. */
    public void requireYuan() {
        if (!text("currency", 16).equals(Money.CNY.getCurrencyCode())) {
            throw new Refusal(
                    Refusal.Kind.UNPROCESSABLE,
                    "unsupported_currency",
                    "currency must be CNY",
                    Map.of("field", "currency"));
        }
    }

    /** An object of the caller's own making, as JSON text. */
    public @Nullable String objectOrNull(String name) {
        if (!has(name)) {
            return null;
        }
        JsonNode value = object.get(name);
        String json = value.toString();
        if (!value.isObject() || json.length() > MAX_OBJECT_CHARS) {
            throw Refusal.invalid(name, "must be a JSON object of at most " + MAX_OBJECT_CHARS + " characters");
        }
        if (texts(value).flatMapToInt(String::codePoints).anyMatch(Text::isBroken)) {
            throw Refusal.invalid(name, "must not hold NUL or broken Unicode");
        }
        return json;
    }

    private static Stream<String> texts(JsonNode node) {
        return node.isString()
                ? Stream.of(node.stringValue())
                : Stream.concat(
                        node.propertyNames().stream(), node.valueStream().flatMap(Body::texts));
    }

    private long integer(String name, long least, long most, String what) {
        JsonNode value = required(name);
        if (!value.isIntegralNumber()
                || !value.canConvertToLong()
                || value.longValue() < least
                || value.longValue() > most) {
            throw Refusal.invalid(name, "must be " + what + ", from " + least + " to " + most);
        }
        return value.longValue();
    }

    private String string(String name) {
        JsonNode value = required(name);
        if (!value.isString()) {
            throw Refusal.invalid(name, "must be a string");
        }
        return value.stringValue();
    }

    private JsonNode required(String name) {
        if (!has(name)) {
            throw Refusal.invalid(name, "is required");
        }
        return object.get(name);
    }
}
