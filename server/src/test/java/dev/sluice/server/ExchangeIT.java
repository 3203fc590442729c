package dev.sluice.server;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(SharedServer.class)
class ExchangeIT {
    @Test
    void aMalformedAnswerSpoilsNoOther(Api api) {
        api.publish("exchanged", "type: external, topic: exchanged");
        String id = api.start("exchanged", "{}");
        String fetch = "'fetch': {'topics': ['exchanged'], 'worker': 'w'}";
        JsonNode task = api.post("/tasks/exchange", "{" + fetch + "}").is(200).at("/items/0");
        String lease = "'id': " + task.path("id") + ", 'token': " + task.path("token");

        JsonNode exchanged =
                api.post("/tasks/exchange", """
                        {'answers': [
                          {'id': 'a'}, 7, {LEASE, 'variables': {'total': 250.00}}, {'id': 'b', 'token': 't', 'varibles': {}},
                          {'id': 'c', 'token': 't', 'variables': {}, 'error': 'gone'}, {'id': 'd', 'token': 't'}],
                         'extend': {'tasks': [{LEASE}, {'id': 'e', 'token': 't'}], 'lease': '1m'}}
                        """.replace("LEASE", lease)).is(200);

        assertThat(exchanged.path("answers").findValuesAsText("status"))
                .containsExactly("400", "400", "200", "400", "400", "404");
        assertThat(exchanged.at("/answers/0/detail").asText())
                .isEqualTo("In 'answers/0': The field 'token' is required");
        assertThat(exchanged.at("/answers/3/id").asText()).isEqualTo("b");
        assertThat(exchanged.path("extended").findValuesAsText("status")).containsExactly("200", "404");
        assertThat(api.completed(id).at("/variables/total")).hasToString("250.00");
    }

    @Test
    void whatIsWrongBesideTheAnswersRefusesTheRequest(Api api) {
        Map.of(
                        "{'fetch': {'worker': 'w'}}",
                        "In 'fetch': The field 'topics' is required",
                        "{'fetch': {'topics': ['t'], 'worker': 'w', 'wait': '1s'}}",
                        "cannot wait",
                        "{'extend': {'tasks': [{'id': 'a'}], 'lease': '1m'}}",
                        "'token' is required",
                        "{'answers': {}}",
                        "expected a list",
                        "{'answers': [" + "0,".repeat(1_000) + "0]}",
                        "has 1001 items")
                .forEach((body, detail) -> assertThat(
                                api.post("/tasks/exchange", body).isProblem(400, "bad-request"))
                        .contains(detail));
    }
}
