package dev.payonce.gateway.upgrade;

import static dev.payonce.gateway.upgrade.Caller.text;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.payonce.gateway.upgrade.Caller.Answer;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** What a release answered to reads and to repeats of its numbers, for a later one to answer again. */
final class Snapshot {
    static final String WHOLE_LIST = "?limit=100";

    /** Fields that follow the clock or the tries at open work, and alerts that end by themselves. They must still be there. */
    private static final Pattern MOVING = Pattern.compile(".*/(now|take_until|age_seconds|spent_today|healthy)"
            + "|GET /v1/admin/alerts\\S* /data/\\*/(status|resolved_at|resolved_by|note)");

    /** Lists that a running gateway adds to. Nothing may leave them or change. */
    private static final Pattern GROWING =
            Pattern.compile(".*/(evidence|timeline|deliveries|messages)|GET /v1/admin/(changes|alerts)\\S* /data");

    /** Figures of the running process and of the minute. Their answers are held only to the description. */
    private static final Pattern LIVE =
            Pattern.compile("GET (/v1(/admin)?/(overview|retreat|totals|handover)|/metrics)");

    private final Map<Request, Answer> answers = new LinkedHashMap<>();

    record Request(Caller caller, String method, String path, String body) {
        /** A list that asks for the largest page is read to its end. */
        Answer send() {
            Answer answer = caller.send(method, path, body.getBytes(UTF_8));
            while (path.contains(WHOLE_LIST) && answer.body() instanceof ObjectNode list && list.hasNonNull("next")) {
                JsonNode page = caller.get(path + "&cursor=" + text(list, "next"));
                list.set("next", page.get("next"))
                        .withArray("data")
                        .addAll(page.get("data").values());
            }
            return answer;
        }
    }

    Snapshot(Collection<Request> requests) {
        for (Request request : requests) {
            Answer answer = request.send();
            assertThat(answer.status()).as("%s", answer).isEqualTo(200);
            answers.put(request, answer);
        }
    }

    /** Sends the requests of this method again. One line for each thing that is lost or changed. */
    List<String> differences(String method) {
        var found = new ArrayList<String>();
        answers.forEach((request, was) -> {
            if (request.method().equals(method)) {
                Answer is = request.send();
                if (is.status() != was.status() || !replayed(is).equals(replayed(was))) {
                    found.add(was.request() + " is now " + is);
                } else if (!LIVE.matcher(was.request()).matches()) {
                    found.addAll(differences(was.request() + " ", was.body(), is.body()));
                }
            }
        });
        return found;
    }

    private static Optional<String> replayed(Answer answer) {
        return answer.headers().firstValue("Idempotent-Replayed");
    }

    /** Objects may gain fields. */
    static List<String> differences(String where, JsonNode was, JsonNode is) {
        var found = new ArrayList<String>();
        if (was.isObject() && is.isObject()) {
            was.forEachEntry((name, value) -> {
                if (!(MOVING.matcher(where + "/" + name).matches() && is.has(name))) {
                    found.addAll(differences(where + "/" + name, value, is.path(name)));
                }
            });
        } else if (was.isArray() && is.isArray() && GROWING.matcher(where).matches()) {
            for (JsonNode item : was) {
                found.addAll(is.valueStream()
                        .map(candidate -> differences(where + "/*", item, candidate))
                        .min(Comparator.comparingInt(List::size))
                        .orElse(List.of(where + " is now empty")));
            }
        } else if (was.isArray() && is.isArray() && was.size() == is.size()) {
            for (int i = 0; i < was.size(); i++) {
                found.addAll(differences(where + "/*", was.get(i), is.get(i)));
            }
        } else if (!was.equals(is)) {
            found.add(where + " was " + was + ", is " + (is.isMissingNode() ? "gone" : is));
        }
        return found;
    }
}
