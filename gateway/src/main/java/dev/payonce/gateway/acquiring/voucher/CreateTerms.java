package dev.payonce.gateway.acquiring.voucher;

import dev.payonce.gateway.infra.value.Json;
import dev.payonce.gateway.infra.value.Refusal;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The terms of a create as JSON, so that a repeat can be told which field it has changed. */
final class CreateTerms {
    private CreateTerms() {}

    static ObjectNode of(Object terms) {
        return Json.MAPPER.valueToTree(terms);
    }

    static void requireSame(String stored, String requested) {
        JsonNode again = Json.MAPPER.readTree(requested);
        Json.MAPPER
                .readTree(stored)
                .forEachEntry((field, value) -> Refusal.unlessSame(
                        field, value.toString(), again.path(field).toString()));
    }
}
