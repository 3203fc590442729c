package dev.sluice.server;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** What the server has for the console. The console's own tests drive it in a browser. */
@ExtendWith(SharedServer.class)
class ConsoleRoutesIT {

    @Test
    void theDocumentThatTypesTheConsoleIsTheServers(Api api) throws IOException {
        assertThat(new ObjectMapper().readTree(Path.of("../docs/openapi.json").toFile()))
                .withFailMessage("docs/openapi.json is out of date: save /q/openapi?format=json there")
                .isEqualTo(api.contract().document());
    }

    @Test
    void aBrowserGetsThePageAtAnyViewsAddressAndAProgramGetsAProblem(Api api) throws IOException {
        String asBrowser = " HTTP/1.1\r\nHost: localhost\r\nAccept: text/html,*/*\r\nConnection: close\r\n\r\n";
        assertThat(api.raw("GET /flows/any/builder" + asBrowser))
                .contains("200 OK", "frame-ancestors 'none'", "<div id=\"root\">");
        assertThat(api.raw("GET /assets/gone.js" + asBrowser)).contains("404");
        assertThat(api.raw("GET /api/v1/nothing" + asBrowser)).contains("\"not-found\"");
    }

    @Test
    void anUnfinishedFileIsReadAndAWrongOneIsRefusedWithItsLine(Api api) {
        JsonNode read = api.post("/import", "steps: {a: {type: timer}}").is(200);
        assertThat(read.path("flow").toString()).isEqualTo("{\"steps\":{\"a\":{\"type\":\"timer\"}}}");
        assertThat(read.path("flows")).containsExactly(read.path("flow"));
        assertThat(read.path("notes")).isEmpty();
        assertThat(api.post("/import", "key: a\nstepz: {}")
                        .is(422)
                        .at("/problems/0/line")
                        .asInt())
                .isEqualTo(2);
        api.post("/import", "").isProblem(422, "invalid-flow");
        api.post("/import", "[]").isProblem(422, "invalid-flow");
    }

    @Test
    void incidentsThatDifferOnlyInNumbersHaveOneCauseAndAreRetriedTogether(Api api) {
        api.publish("causes", "type: external, retry: {attempts: 1}");
        for (String message : List.of("Order 17 is gone", "No stock", "Order 4f9-b2 is gone")) {
            String task = api.get("/instances/" + api.start("causes", "{}"))
                    .is(200)
                    .at("/waits/0/taskId")
                    .asText();
            api.post("/tasks/" + task + "/fail", "{\"message\": \"" + message + "\"}")
                    .is(200);
        }
        JsonNode causes = api.get("/incident-causes?flow=causes").is(200).path("causes");
        assertThat(causes.findValuesAsText("message")).containsExactly("Order 4f9-b2 is gone", "No stock");
        assertThat(causes.findValuesAsText("incidents")).containsExactly("2", "1");

        String retry = "/incident-causes/" + causes.at("/0/id").asText() + "/retry";
        assertThat(api.post(retry, "").is(200).path("retried").asInt()).isEqualTo(2);
        assertThat(api.get("/incident-causes?flow=causes").is(200).findValuesAsText("message"))
                .containsExactly("No stock");

        assertThat(api.get("/flows/causes/activity?span=1%20day&slice=6h")
                        .is(200)
                        .path("items"))
                .hasSize(4);
        api.get("/flows/causes/activity?span=soon").isProblem(400, "bad-request");
    }
}
