package dev.sluice.server;

import static org.assertj.core.api.Assertions.assertThat;

import io.dapr.config.Properties;
import io.dapr.workflows.client.DaprWorkflowClient;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The packaged server opens the ports that its settings name. The connector's own tests have the rest. */
final class DaprIT {

    @Test
    void aWorkflowOfDaprsClientIsEndedByASubscription(@TempDir Path scratch) throws Exception {
        Path config = Files.writeString(scratch.resolve("sluice.yaml"), """
                dapr: { workflowPort: 0, apiToken: hidden-1, appPort: 0, appToken: hidden-2 }
                sources:
                  replies: { pubsub: bus, topic: encounter.replied, key: = encounterId }
                """);
        try (ServerProcess server = new ServerProcess(
                        "--store", "memory:", "--flows", "../examples/flows", "--config", config.toString());
                HttpClient sidecar = HttpClient.newHttpClient()) {
            try (DaprWorkflowClient client = new DaprWorkflowClient(new Properties(Map.of(
                    "dapr.grpc.endpoint",
                    "127.0.0.1:" + port(server, "workflow client"),
                    "dapr.api.token",
                    "hidden-1")))) {
                client.scheduleNewWorkflow("abandoned-conversation", null, "e-1");
                HttpRequest delivery = HttpRequest.newBuilder(
                                URI.create("http://127.0.0.1:" + port(server, "sidecar") + "/events/replies"))
                        .header("dapr-api-token", "hidden-2")
                        .POST(HttpRequest.BodyPublishers.ofString("""
                                {"specversion": "1.0", "id": "1", "source": "chat", "type": "com.dapr.event.sent", "data": {"encounterId": "e-1"}}"""))
                        .build();
                assertThat(sidecar.send(delivery, HttpResponse.BodyHandlers.ofString())
                                .body())
                        .contains("SUCCESS");
                assertThat(client.waitForWorkflowCompletion("e-1", Duration.ofMinutes(1), false)
                                .isCompleted())
                        .isTrue();
            }
            assertThat(server.api()
                            .get("/sources")
                            .is(200)
                            .at("/items/0/accepted")
                            .asInt())
                    .isEqualTo(1);
            server.api().post("/sources/replies/replay", "").isProblem(400, "bad-request");
            server.terminate();
            assertThat(server.log()).doesNotContain("hidden", "ERROR", "WARN");
        }
    }

    private static String port(ServerProcess server, String forWhom) throws Exception {
        Matcher port = Pattern.compile(forWhom + " is answered on port (\\d+)").matcher(server.log());
        assertThat(port.find()).as(server.log()).isTrue();
        return port.group(1);
    }
}
