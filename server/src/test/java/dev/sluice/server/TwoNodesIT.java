package dev.sluice.server;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.UUID;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Two packaged servers on one database. */
final class TwoNodesIT {
    private static final String DATABASE = "sluice_server_test";

    @ParameterizedTest
    @ValueSource(strings = {"POSTGRESQL", "MONGODB"})
    void oneNodeStreamsAndPublishesWhatWasEditedOnAnother(String store) throws Exception {
        String url = TestStores.urlOf(store, DATABASE);
        // The database may be left from an earlier run.
        String key = "flow-" + UUID.randomUUID();

        try (ServerProcess first = new ServerProcess("--store", url);
                ServerProcess second = new ServerProcess("--store", url)) {
            first.api().publish(key, "type: timer, after: 1h");
            String id = first.api().start(key, "");
            try (StreamClient stream =
                    new StreamClient(second.api(), second.api().request("/flows/" + key + "/stream"))) {
                first.api()
                        .send(
                                "PATCH",
                                "/flows/" + key + "/draft",
                                "{'baseRevision': 1, 'set': {'/steps/a/after': '1ms'}}",
                                "Sluice-Author",
                                "a")
                        .is(200);

                assertThat(stream.until(
                                        "draft",
                                        edit -> edit.path("author").asText().equals("a"))
                                .getFirst()
                                .path("set")
                                .toString())
                        .isEqualTo("{\"/steps/a/after\":\"1ms\"}");
                stream.until("editors", data -> data.path("editors").size() == 1);
            }
            second.api()
                    .post("/flows/" + key + "/draft/publish?inFlight=retime", "{'revision': 2}")
                    .is(201);

            first.api().completed(id);
            first.terminate();
            assertThat(first.log()).doesNotContain("WARN", "ERROR");
        }
    }
}
