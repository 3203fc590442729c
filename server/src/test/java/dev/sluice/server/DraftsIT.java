package dev.sluice.server;

import static dev.sluice.server.Api.column;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(SharedServer.class)
final class DraftsIT {
    private final Api api;

    DraftsIT(Api api) {
        this.api = api;
    }

    @Test
    void thePreviewNamesBothAuthorsAndALaterEditCallsForAnotherReview() {
        api.publish("reviewed", "type: timer, after: 1h");
        String draft = "/flows/reviewed/draft";
        edit("a", draft, "{'baseRevision': 1, 'set': {'/steps/a/after': '2h'}}").is(200);
        edit("b", draft, "{'baseRevision': 1, 'set': {'/metadata/price': 250.00}}")
                .is(200);
        JsonNode preview =
                api.post(draft + "/publish?dryRun=true&inFlight=retime", "").is(200);
        assertThat(preview.path("authors").toString()).isEqualTo("[\"a\",\"b\"]");

        JsonNode again = edit("a", draft, "{'baseRevision': 2, 'set': {'/steps/a/after': '3h'}}")
                .is(200);

        api.post(draft + "/publish", "{'revision': " + preview.path("revision") + "}")
                .isProblem(409, "draft-conflict");
        api.post(draft + "/publish", "{}").isProblem(400, "bad-request");
        assertThat(api.post(draft + "/publish", "{'revision': " + again.path("revision") + "}")
                        .is(201)
                        .path("version")
                        .asInt())
                .isEqualTo(2);
        assertThat(api.get("/flows/reviewed/versions/2").response().body()).contains("\"3h\"", "250.00");
        JsonNode history = api.get(draft + "/history?limit=3").is(200);
        assertThat(column(history, "author")).containsExactly("null", "a", "b");
        assertThat(column(
                        api.get(draft + "/history?cursor="
                                        + history.path("next").asText())
                                .is(200),
                        "kind"))
                .containsExactly("edited", "published");
    }

    @Test
    void aNewFlowIsBegunClashedOverAndDiscarded() {
        String draft = "/flows/begun/draft";
        api.get(draft).isProblem(404, "not-found");
        api.send("GET", "/flows/begun/stream", "", "Accept", "text/event-stream")
                .isProblem(404, "not-found");
        assertThat(edit("a", draft, "{'baseRevision': 0, 'set': {'/name': 'A'}}")
                        .is(200)
                        .path("problems"))
                .isNotEmpty();
        assertThat(column(api.get("/drafts").is(200), "key")).contains("begun");

        Api.Answer clash = edit("b", draft, "{'baseRevision': 0, 'unset': ['/name']}");

        clash.isProblem(409, "draft-conflict");
        assertThat(clash.json().path("conflicts").toString())
                .isEqualTo("[{\"path\":\"/name\",\"yours\":null,\"theirs\":\"A\"}]");
        edit("b", draft, "{'baseRevision': 1, 'set': {'/name': 7}}").isProblem(422, "invalid-flow");
        edit("b", draft, "{'baseRevision': 1, 'set': {'/metadata/n': 1e999999999}}")
                .isProblem(400, "bad-request");
        edit("b", draft, "{'set': {'/name': 'B'}}").isProblem(400, "bad-request");
        api.post(draft + "/publish", "{'revision': 1}").isProblem(422, "invalid-flow");
        api.send("DELETE", draft + "?revision=7", "").isProblem(409, "draft-conflict");
        api.send("DELETE", draft, "").is(200);
        api.get(draft).isProblem(404, "not-found");
    }

    @Test
    void theStreamTellsOfEveryChangeAndGoesOnWhereItWasCutOff() throws Exception {
        api.publish("streamed", "type: timer, after: 1h");
        String draft = "/flows/streamed/draft";
        try (StreamClient events = new StreamClient(api, api.request("/flows/streamed/stream"))) {
            api.start("streamed", "");
            api.send("PUT", draft + "/editors/me", "", "Sluice-Author", "b").is(200);
            edit("a", draft, "{'baseRevision': 1, 'set': {'/steps/a/after': '2h', '/name': 'x\\n\\nevent: forged'}}")
                    .is(200);
            events.until("editors", data -> data.path("editors").size() == 2);
            api.send("DELETE", draft + "/editors/me", "", "Sluice-Author", "b").is(200);
            api.post(draft + "/publish?inFlight=retime", "{'revision': 2}").is(201);
            api.post("/flows/streamed/stop", "").is(200);

            assertThat(events.until("draft", data -> data.path("revision").asInt() == 3))
                    .map(data -> data.path("kind").asText())
                    .containsExactly("edited", "published");
            events.until("editors", data -> data.toString().equals("{\"editors\":[\"a\"]}"));
            events.until("state", data -> data.path("state").asText().equals("stopped"));
            events.until("rollout", data -> data.path("state").asText().equals("done"));
            events.until("counts", data -> data.path("active").asInt() == 1);
        }
        try (StreamClient events = new StreamClient(
                api, api.request("/flows/streamed/stream?after=0").header("Last-Event-ID", "1"))) {
            assertThat(events.until("draft", data -> data.path("revision").asInt() == 3))
                    .map(data -> data.path("revision").asInt())
                    .containsExactly(2, 3);
        }
    }

    private Api.Answer edit(String author, String draft, String body) {
        return api.send("PATCH", draft, body, "Sluice-Author", author);
    }
}
