package dev.payonce.gateway.openapi;

import static dev.payonce.gateway.support.TestProviders.WECHAT;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.payonce.gateway.support.Audited;
import dev.payonce.gateway.support.Http;
import dev.payonce.gateway.support.Http.Answer;
import dev.payonce.gateway.support.OpenApi;
import dev.payonce.gateway.support.Shop;
import dev.payonce.gateway.support.Stage;
import java.io.IOException;
import java.net.http.HttpHeaders;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

@Audited
class OpenApiTest {
    @Test
    void theDocumentIsServedWithoutAKey() {
        Answer served = new Http(Stage.FIRST.url(), null).get("/openapi.json").expect(200);
        assertThat(served.json()).isEqualTo(OpenApi.DOCUMENT);
    }

    @Test
    void theDocumentIsWhatTheSourceDeclares() throws IOException {
        assertThat(Files.readString(Description.FILE).equals(Description.text()))
                .as("openapi.json is up to date. Run ./payonce describe")
                .isTrue();
    }

    @Test
    void everyDeclaredOperationIsServed() {
        assertThat(Stage.FIRST.areas().core.routes.operations())
                .containsExactlyInAnyOrderElementsOf(Declarations.operations());
    }

    @Test
    void everyFieldAndParameterHasADescriptionOfItsOwn() {
        var groups = new ArrayList<>(OpenApi.DOCUMENT.findValues("properties"));
        groups.addAll(OpenApi.DOCUMENT.get("paths").findValues("parameters"));

        assertThat(groups)
                .hasSizeGreaterThan(200)
                .allSatisfy(fields -> assertThat(fields.valueStream()
                                .filter(field -> field.size() > 1)
                                .map(field -> field.path("description").asString("")))
                        .as("%s", fields)
                        .doesNotContain("")
                        .doesNotHaveDuplicates());
    }

    @Test
    void referencesResolveNamesAreUniqueAndObjectsAreClosed() {
        assertThat(OpenApi.DOCUMENT.findValuesAsString("$ref"))
                .isNotEmpty()
                .noneMatch(
                        reference -> OpenApi.DOCUMENT.at(reference.substring(1)).isMissingNode());
        assertThat(OpenApi.DOCUMENT.findValuesAsString("operationId")).doesNotHaveDuplicates();
        assertThat(OpenApi.OPERATIONS)
                .noneMatch(each ->
                        each.description().required("summary").asString().isEmpty());
        // Two records of one name, or one with none, would be told apart by a number.
        assertThat(OpenApi.DOCUMENT.at("/components/schemas").propertyNames())
                .allMatch(name -> name.matches("[A-Za-z]+"));
        for (JsonNode object : OpenApi.DOCUMENT.findParents("properties")) {
            assertThat(object.path("additionalProperties").asString())
                    .as(object.toString())
                    .isEqualTo("false");
        }
    }

    @Test
    void trafficThatStraysFromTheDocumentIsCaught() {
        try (var shop = new Shop(WECHAT)) {
            Answer paid = shop.paid("tea", WECHAT);
            String path = "/v1/payments/tea";
            var html = HttpHeaders.of(Map.of("Content-Type", List.of("text/html")), (_, _) -> true);
            String event = shop.awaitEvents("tea", "payment.paid").getFirst().body();

            assertCaught("GET", path, "", altered(paid, "\"paid\"", "\"done\""), "/status");
            assertCaught("GET", path, "", altered(paid, "1850", "18.5"), "/amount");
            assertCaught("GET", path, "", altered(paid, "\"paid_at\":\"", "\"paid_at\":\"at "), "/paid_at");
            assertCaught("GET", path, "", altered(paid, "\"store\"", "\"shop\""), "'shop' is not defined");
            assertCaught("GET", path, "", new Answer(202, paid.headers(), paid.text()), "2XX");
            assertCaught("GET", path, "", new Answer(200, html, paid.text()), "text/html");
            assertCaught("PUT", path, "", paid, "not in openapi.json");
            assertCaught("POST", "/v1/payments", "", paid, "Idempotent-Replayed");
            assertCaught("POST", "/v1/payments", "{}", new Answer(201, paid.headers(), paid.text()), "took {}");
            assertThatThrownBy(() -> OpenApi.checkEvent(event.replace("1850", "0")))
                    .hasMessageContaining("/data/amount");
        }
    }

    private static Answer altered(Answer answer, String from, String to) {
        return new Answer(answer.status(), answer.headers(), answer.text().replace(from, to));
    }

    private static void assertCaught(String method, String path, String request, Answer answer, String fault) {
        assertThatThrownBy(() -> OpenApi.checkExchange(method, path, request.getBytes(UTF_8), answer))
                .isInstanceOf(AssertionError.class)
                .hasMessageContaining(fault);
    }
}
