package dev.sluice.server;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.FlowFile;
import dev.sluice.Instance;
import dev.sluice.NewInstance;
import dev.sluice.Sluice;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** A server beside an application shows the requests that failed there. */
class FailedRequestsIT {
    private static final FlowFile FLOW = FlowFile.of(
            "{key: order, uniqueBusinessKey: true, start: a, steps: {a: {type: external, next: z}, z: {type: end}}}");

    @Test
    void theyAreListedRetriedAndDiscarded() throws IOException, SQLException {
        String schema = "requests_" + UUID.randomUUID().toString().replace("-", "");
        String store = TestStores.urlOf("POSTGRESQL", schema);
        try (Sluice application =
                        Sluice.builder().store(store).flows(List.of(FLOW)).build();
                ServerProcess server = new ServerProcess("--store", store);
                Connection connection = TestStores.connect(store)) {
            Api api = server.api();
            connection.setAutoCommit(false);
            for (String key : List.of("a", "b")) {
                application
                        .within(connection)
                        .start(NewInstance.of("order")
                                .id("late-" + key)
                                .businessKey(key)
                                .variables(Map.of("total", 5)));
                application
                        .instances()
                        .start(NewInstance.of("order").id("first-" + key).businessKey(key));
            }
            connection.commit();

            JsonNode failed = api.eventually(
                            "/failed-requests", page -> page.path("items").size() == 2)
                    .path("items");
            String first = failed.at("/0/id").asText();
            assertThat(failed.at("/0/data/total").asInt()).isEqualTo(5);
            assertThat(run(api, "list").succeeded()).containsPattern(first + " +start +order +late-a +.*business key");
            api.post("/failed-requests/" + first + "/retry", "").isProblem(409, "duplicate-business-key");

            application.instances().delete("first-a");
            run(api, "retry", first).succeeded();
            run(api, "discard", failed.at("/1/id").asText()).succeeded();
            assertThat(run(api, "retry", first).failedWith(1)).contains("not-found");
            assertThat(api.get("/failed-requests").is(200).path("items")).isEmpty();
            assertThat(application.instances().query().list())
                    .extracting(Instance::id)
                    .containsExactlyInAnyOrder("late-a", "first-b");
        } finally {
            try (Connection connection = TestStores.connect(store)) {
                connection.createStatement().execute("DROP SCHEMA " + schema + " CASCADE");
            }
        }
    }

    private static Outcome run(Api api, String... arguments) {
        return Outcome.of(Stream.of(List.of("request"), List.of(arguments), List.of("--url", api.url()))
                .flatMap(List::stream)
                .toArray(String[]::new));
    }
}
