package dev.sluice.server;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.networknt.schema.Schema;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import java.net.http.HttpRequest;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** An OpenAPI document as a check on answers. A field that it does not list counts as wrong. */
final class Contract {
    private final JsonNode document;
    private final JsonNode closedComponents;
    private final Map<JsonNode, Schema> schemas = new ConcurrentHashMap<>();

    Contract(JsonNode document) {
        this.document = document;
        this.closedComponents = document.path("components").deepCopy();
        closedComponents
                .path("schemas")
                .valueStream()
                .filter(schema -> schema.has("properties"))
                .forEach(schema -> ((ObjectNode) schema).put("additionalProperties", false));
    }

    JsonNode document() {
        return document;
    }

    void check(Api.Answer answer) {
        HttpRequest request = answer.response().request();
        if (request.uri().getPath().startsWith("/q/")) {
            return;
        }
        int status = answer.response().statusCode();
        JsonNode schema = status >= 400
                ? named("ProblemDocument")
                : operation(request).at("/responses/" + status + "/content/application~1json/schema");
        assertThat(schema.isObject())
                .as("%s is documented to answer %s", request, status)
                .isTrue();
        check(schema, answer.json());
    }

    void check(JsonNode schema, JsonNode value) {
        assertThat(schemas.computeIfAbsent(schema, this::compile).validate(value))
                .as("%s", value)
                .isEmpty();
    }

    static JsonNode named(String name) {
        return JsonNodeFactory.instance.objectNode().put("$ref", "#/components/schemas/" + name);
    }

    private JsonNode operation(HttpRequest request) {
        String method = request.method().toLowerCase(Locale.ROOT);
        return document.path("paths")
                .propertyStream()
                .filter(path -> path.getValue().has(method)
                        && request.uri().getRawPath().matches(path.getKey().replaceAll("\\{\\w+}", "[^/]+")))
                .findFirst()
                .orElseThrow(() -> new AssertionError(request + " is not documented"))
                .getValue()
                .path(method);
    }

    private Schema compile(JsonNode schema) {
        ObjectNode whole = schema.deepCopy();
        whole.set("components", closedComponents);
        return SchemaRegistry.withDefaultDialect(SpecificationVersion.DRAFT_2020_12)
                .getSchema(whole);
    }
}
