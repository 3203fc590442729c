package dev.sluice.compatibility;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.sluice.compatibility.SchemaBreaks.Way;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A client of the last release's OpenAPI document is still served. The server's tests keep the document true. */
class HttpApiTest {
    private static final JsonNode RELEASED = Checkout.RELEASED.json("docs/openapi.json");

    @Test
    void noRouteIsBroken() {
        assertThat(new Comparison(Checkout.CURRENT.json("docs/openapi.json")).breaks())
                .isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            /paths/~1api~1v1~1events/post                         |                     | post /api/v1/events is gone
            /paths/~1api~1v1~1events/post/operationId             | 'emit'              | another operationId
            /paths/~1api~1v1~1events/post/security                | [{'token': ['admin']}] | no longer open to
            /paths/~1api~1v1~1events/post/responses/202           |                     | 202 application/json is gone
            /paths/~1api~1v1~1flows/get/parameters                | []                  | limit is gone
            /paths/~1api~1v1~1flows/get/parameters/0/required     | true                | limit is now required
            /paths/~1api~1v1~1flows/post/requestBody/content/application~1yaml |        | application/yaml is gone
            /components/schemas/Instance/properties/businessKey   |                     | businessKey is gone
            /components/schemas/Instance/properties/flow/type     | ['string', 'null']  | flow has changed its type
            /components/schemas/Instance/required                 | []                  | id may now be left out
            /components/schemas/InFlight/enum                     | ['keep']            | fewer choices
            /components/schemas/PlainEvent/required               | ['type', 'id']      | id is now required
            /components/schemas/CreateToken/properties/name/maxLength | 5               | another maxLength
            """)
    void aBreakIsFound(String pointer, String json, String expected) {
        assertThat(new Comparison(Edits.with(RELEASED, pointer, json)).breaks())
                .anyMatch(found -> found.contains(expected));
    }

    private static final class Comparison {
        private final JsonNode current;
        private final SchemaBreaks schemas;
        private final List<String> found = new ArrayList<>();

        Comparison(JsonNode current) {
            this.current = current;
            this.schemas = new SchemaBreaks(RELEASED, current);
        }

        List<String> breaks() {
            RELEASED.path("paths")
                    .forEachEntry((path, methods) -> methods.forEachEntry((method, operation) -> operation(
                            method + " " + path,
                            operation,
                            current.path("paths").path(path).path(method))));
            return found;
        }

        private void operation(String name, JsonNode before, JsonNode after) {
            if (after.isMissingNode()) {
                found.add(name + " is gone");
                return;
            }
            // Generated clients name their methods after it.
            if (!before.path("operationId").equals(after.path("operationId"))) {
                found.add(name + " has another operationId");
            }
            if (roles(after)
                    .map(now -> !roles(before).map(now::containsAll).orElse(false))
                    .orElse(false)) {
                found.add(name + " is no longer open to " + before.path("security"));
            }
            parameters(name, before, after);
            if (after.at("/requestBody/required").asBoolean()
                    && !before.at("/requestBody/required").asBoolean()) {
                found.add(name + " now requires a body");
            }
            content(name + " body", before.path("requestBody"), after.path("requestBody"), Way.SENT);
            before.path("responses")
                    .forEachEntry((status, answer) -> content(
                            name + " " + status, answer, after.path("responses").path(status), Way.READ));
        }

        private void parameters(String name, JsonNode before, JsonNode after) {
            for (JsonNode parameter : before.path("parameters")) {
                found.addAll(schemas.between(
                        name + " " + parameter.path("name").asText(),
                        parameter.path("schema"),
                        twin(parameter, after).path("schema"),
                        Way.SENT));
            }
            for (JsonNode parameter : after.path("parameters")) {
                if (parameter.path("required").asBoolean()
                        && !twin(parameter, before).path("required").asBoolean()) {
                    found.add(name + " " + parameter.path("name").asText() + " is now required");
                }
            }
        }

        private void content(String name, JsonNode before, JsonNode after, Way way) {
            before.path("content")
                    .forEachEntry((type, content) -> found.addAll(schemas.between(
                            name + " " + type,
                            content.path("schema"),
                            after.path("content").path(type).path("schema"),
                            way)));
        }

        private static JsonNode twin(JsonNode parameter, JsonNode operation) {
            return operation
                    .path("parameters")
                    .valueStream()
                    .filter(other -> other.path("name").equals(parameter.path("name"))
                            && other.path("in").equals(parameter.path("in")))
                    .findFirst()
                    .orElse(MissingNode.getInstance());
        }

        /** Empty if it is open to all. */
        private static Optional<List<JsonNode>> roles(JsonNode operation) {
            return Optional.of(operation.path("security").valueStream().toList())
                    .filter(roles -> !roles.isEmpty());
        }
    }
}
