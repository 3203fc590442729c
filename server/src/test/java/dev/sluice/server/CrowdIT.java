package dev.sluice.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.net.Socket;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Clients that stay long, or send slowly, keep nobody else out. */
final class CrowdIT {
    private static final int OPEN_REQUESTS = 20;
    private static final String POLL = "{\"topics\": [\"none\"], \"worker\": \"w\", \"wait\": \"5m\"}";
    private static final String STARTS = "/flows/crowded/instances";

    private static ServerProcess server;
    private static Api api;

    private final List<Socket> crowd = new ArrayList<>();

    @BeforeAll
    static void serve() throws IOException {
        server = new ServerProcess("--store", "memory:", "--limit", "openRequests=" + OPEN_REQUESTS);
        api = server.api();
        api.publish("crowded", "type: external");
    }

    @AfterAll
    static void stop() {
        server.close();
    }

    @AfterEach
    void theirPlacesAreFreeOnceTheyHangUp() throws IOException {
        for (Socket client : crowd) {
            client.close();
        }
        awaitStatus(200, () -> api.get("/flows"));
        awaitStatus(200, CrowdIT::fetchNothing);
    }

    @Test
    void slowSendersOfLargeBodiesHoldUpNoOtherBody() throws IOException {
        String body = variables(100) + " ".repeat(15_000_000);
        // Together they have sent more than the heap holds.
        for (int i = 0; i < OPEN_REQUESTS - 2; i++) {
            post(STARTS, "Content-Length: " + (body.length() + 1), body);
        }
        post(STARTS, "Transfer-Encoding: chunked", "2000\r\n" + " ".repeat(0x2000) + "\r\n");

        api.post(STARTS, variables(5_000)).is(201);
        api.post(STARTS, variables(900_000)).is(201);

        crowd.getFirst().getOutputStream().write(' ');
        assertThat(new String(crowd.getFirst().getInputStream().readNBytes(12), UTF_8))
                .isEqualTo("HTTP/1.1 201");
    }

    @Test
    void longPollsKeepOutOnlyOtherLongPolls() throws IOException {
        String poll = POLL + " ".repeat(20_000);
        crowdOut(CrowdIT::fetchNothing, OPEN_REQUESTS + 5, "/tasks/fetch", poll.length(), poll);

        assertThat(fetchNothing().isProblem(503, "unavailable")).contains("long polls", "openRequests");
        api.post(STARTS, variables(60_000)).is(201);
        api.post(STARTS, variables(100) + " ".repeat(5_000_000)).is(201);
    }

    @Test
    void waitsForInstancesKeepOutOnlyOtherSuchWaits() throws IOException {
        String id = api.start("crowded", "");
        String body = variables(20_000);

        Supplier<Api.Answer> briefWait = () -> api.get("/instances/" + id + "?wait=0s");
        crowdOut(briefWait, OPEN_REQUESTS + 5, STARTS + "?wait=5m", body.length(), body);

        assertThat(briefWait.get().isProblem(503, "unavailable")).contains("waits for instances", "openRequests");
        fetchNothing().is(200);
        api.post(STARTS, variables(60_000)).is(201);
        api.post("/instances/" + id + "/cancel", "").is(200);
        api.get("/q/health/ready").is(200);
        for (Socket client : crowd) {
            client.close();
        }
        awaitStatus(200, briefWait);
        assertThat(api.post(STARTS + "?wait=1s", variables(100_000)).isProblem(413, "too-large"))
                .contains("by its id");
    }

    @Test
    void aLongPollCannotSitOnALargeBody() {
        api.post("/tasks/fetch", POLL + " ".repeat(5_000_000)).isProblem(413, "too-large");
    }

    @Test
    void whatHaltsWorkOrShowsTroubleHasRoomOnAFullNode() throws IOException {
        api.publish("halted", "type: external, topic: halted");
        String id = api.start("halted", "");
        JsonNode task = api.post("/tasks/fetch", "{'topics': ['halted'], 'worker': 'w', 'lease': '10m'}")
                .is(200)
                .at("/items/0");
        // These fill the places that are kept for their own route, too.
        crowdOut(() -> api.get("/flows"), OPEN_REQUESTS + 40, "/tasks/t/complete", 2, "{");

        String failure =
                "{'token': '%s', 'message': '%s'}".formatted(task.path("token").asText(), "x".repeat(9_000));
        api.post("/tasks/" + task.path("id").asText() + "/fail", failure).is(200);
        api.post("/flows/halted/stop", "").is(200);
        api.post("/instances/" + id + "/cancel", "").is(200);
        api.get("/q/health/ready").is(200);
        assertThat(api.get("/q/metrics").response().statusCode()).isEqualTo(200);
    }

    /** The probe takes a place too, perhaps just as the last of the crowd asks for it. So another comes after each that gets in. */
    private void crowdOut(Supplier<Api.Answer> probe, int clients, String path, int length, String body)
            throws IOException {
        for (int i = 0; i < clients; i++) {
            post(path, "Content-Length: " + length, body);
        }
        await().atMost(Duration.ofMinutes(1)).pollInSameThread().until(() -> {
            boolean isFull = probe.get().response().statusCode() == 503;
            if (!isFull) {
                post(path, "Content-Length: " + length, body);
            }
            return isFull;
        });
    }

    private void post(String path, String header, String body) throws IOException {
        crowd.add(api.connect());
        String head = "POST /api/v1%s HTTP/1.1\r\nHost: localhost\r\n%s\r\n\r\n".formatted(path, header);
        crowd.getLast().getOutputStream().write((head + body).getBytes(UTF_8));
    }

    private static Api.Answer fetchNothing() {
        return api.post("/tasks/fetch", "{'topics': ['none'], 'worker': 'w'}");
    }

    private static String variables(int bytes) {
        return "{\"variables\": {\"v\": \"" + "x".repeat(bytes) + "\"}}";
    }

    private static void awaitStatus(int status, Supplier<Api.Answer> request) {
        await().atMost(Duration.ofMinutes(1))
                .until(() -> request.get().response().statusCode() == status);
    }
}
