package dev.payonce.gateway.upgrade;

import static dev.payonce.gateway.upgrade.Caller.JSON;
import static dev.payonce.gateway.upgrade.Caller.json;
import static dev.payonce.gateway.upgrade.Caller.text;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.payonce.gateway.upgrade.Snapshot.Request;
import java.util.Set;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/**
 * An installation as its users reach it, whichever release is serving.
 *
 * @param visitor has no key
 * @param kept the reads and repeats whose answers a later release must give again
 */
record Site(Caller visitor, Caller admin, Caller sandbox, Inbox inbox, Contract contract, Set<Request> kept) {
    void keep(Caller caller, String... paths) {
        Stream.of(paths).forEach(path -> kept.add(new Request(caller, "GET", path, "")));
    }

    /** Makes something under the caller's own number, which is the body's first field. Keeps its repeat and its read. */
    JsonNode create(Caller caller, String path, String template, Object... values) {
        byte[] body = json(template, values);
        JsonNode made = caller.send("POST", path, body).ok();
        kept.add(new Request(caller, "POST", path, new String(body, UTF_8)));
        String address = path + "/" + JSON.readTree(body).iterator().next().asString();
        if (contract.find("GET", address).isPresent()) {
            keep(caller, address);
        }
        return made;
    }

    /** Keeps every read that needs no number and no day: for the admin those under {@code /v1/admin}, or else the rest. */
    void keepLists(Caller caller) {
        for (Contract.Operation operation : contract.operations()) {
            String path = operation.template();
            boolean paged =
                    operation.description().path("parameters").toString().contains("/limit\"");
            if (operation.method().equals("GET")
                    && path.matches("/v1/(?!.*(search|daily|items))[^{]+")
                    && path.startsWith("/v1/admin/") == caller.equals(admin)) {
                keep(caller, paged ? path + Snapshot.WHOLE_LIST : path);
            }
        }
    }

    /** The id of the latest change to a merchant's rule. */
    String lastChange(Shop shop, String rule) {
        return text(
                admin.list("/v1/admin/changes?merchant=" + shop.id + "&rule=" + rule)
                        .getFirst(),
                "id");
    }

    void revert(String change) {
        admin.post("/v1/admin/changes/" + change + "/revert", "{'reason':'A mistake'}");
    }
}
