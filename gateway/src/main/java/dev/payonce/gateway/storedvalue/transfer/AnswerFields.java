package dev.payonce.gateway.storedvalue.transfer;

import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;

/** Reads the fields of a peer's answer. Fields that it does not ask for are ignored, so the protocol can grow. */
final class AnswerFields {
    static final Pattern CURRENCY = Pattern.compile("[A-Z]{3}");

    private AnswerFields() {}

    static String text(JsonNode object, String name, Pattern form) {
        JsonNode value = object.path(name);
        if (!value.isString() || !form.matcher(value.stringValue()).matches()) {
            throw new IllegalArgumentException(name + " must match " + form);
        }
        return value.stringValue();
    }

    static long amount(JsonNode object) {
        JsonNode value = object.path("amount");
        if (!value.isIntegralNumber() || !value.canConvertToLong() || value.longValue() < 1) {
            throw new IllegalArgumentException("amount must be a whole number above zero");
        }
        return value.longValue();
    }
}
