package dev.sluice.server;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(SharedServer.class)
final class RepairIT {
    private final Api api;

    RepairIT(Api api) {
        this.api = api;
    }

    @Test
    void oneInstanceIsStartedAtAStepMovedSkippedAndRestarted() {
        api.publish("repaired", "type: timer, after: 1000w");
        String id = api.start("repaired", "{'at': 'a', 'since': '2020-01-01', 'variables': {'n': 1}}");

        assertThat(api.get("/instances/" + id).is(200).at("/waits/0/since").asText())
                .startsWith("2020-01-01T");
        assertThat(api.post("/instances/" + id + "/move", "{'from': 'z', 'to': 'a'}")
                        .isProblem(409, "stale"))
                .contains("but at a");
        assertThat(sluice("instance", "move", id, "a", "--var", "n=2"))
                .contains("n = 2", "At a since")
                .doesNotContain("since 2020");
        assertThat(sluice("instance", "skip", id)).containsPattern("State: +completed");
        JsonNode restarted =
                api.post("/instances/" + id + "/restart", "{'at': 'a'}").is(201);

        assertThat(restarted.at("/variables/n").asInt()).isEqualTo(2);
        assertThat(sluice("instance", "show", id))
                .containsPattern("Restarted as: +" + restarted.path("id").asText());
    }

    @Test
    void aBatchIsPreviewedRunAndListedAndItsFlowDeleted() {
        api.publish("many", "type: external");
        Stream.of(1, 2, 3).forEach(n -> api.start("many", "{'variables': {'order': {'total': " + n + "}}}"));
        String some = "{'flow': 'many', 'where': [{'variable': 'order.total', 'op': '>', 'value': 1}]}";

        assertThat(api.post("/search/instances/count", some).is(200)).hasToString("{\"count\":2,\"scanned\":true}");
        assertThat(api.post("/batches?dryRun=true", "{'instances': " + some + ", 'do': 'skip'}")
                        .is(200)
                        .path("done")
                        .asInt())
                .isEqualTo(2);
        assertThat(sluice("batch", "move", "z", "--flow", "many", "--where", "order.total>=2"))
                .containsPattern("Changed: +2");
        assertThat(sluice("batch", "resume", "--flow", "many", "--dry-run"))
                .contains("1: The instance is not paused", "dry run");
        assertThat(sluice("instance", "list", "--flow", "many", "--passed", "z", "-q")
                        .lines())
                .hasSize(2);
        assertThat(sluice("batch", "list", "--flow", "many")).containsPattern("many +move +done +2 +2 +0");

        api.send("DELETE", "/flows/many", "").isProblem(409, "stale");
        assertThat(sluice("flow", "delete", "many", "--erase-instances")).isEqualTo("many is deleted.\n");
        api.publish("many", "type: external");
    }

    @Test
    void aBatchThatMayTakeMoreThanIsMeantIsRefused() {
        api.publish("guarded-batch", "type: external");
        Map.of(
                        "{'instances': {}, 'do': 'cancel'}", "names a flow",
                        "{'instances': {'flow': 'guarded-batch'}, 'do': 'cancel', 'step': 'a'}",
                                "'step' does not go with",
                        "{'instances': {'flow': 'guarded-batch', 'limit': 1}, 'do': 'cancel'}", "no 'limit'",
                        "{'instances': {'flow': 'guarded-batch', 'stepp': 'a'}, 'do': 'cancel'}",
                                "Unknown field 'stepp'",
                        "{'instances': {'flow': 'guarded-batch', 'where': [{'op': '='}]}, 'do': 'cancel'}",
                                "'variable' is required",
                        "{'instances': {'flow': 'guarded-batch'}, 'do': 'move'}", "'to' is required",
                        "{'instances': {'flow': 'guarded-batch'}, 'do': 'drop'}", "expected one of move")
                .forEach((body, reason) -> assertThat(api.post("/batches", body).isProblem(400, "bad-request"))
                        .contains(reason));
    }

    private String sluice(String... arguments) {
        return Outcome.of(Stream.concat(Stream.of(arguments), Stream.of("--url", api.url()))
                        .toArray(String[]::new))
                .succeeded();
    }
}
