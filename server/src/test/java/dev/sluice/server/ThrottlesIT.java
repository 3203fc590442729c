package dev.sluice.server;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.net.URI;
import java.net.http.HttpRequest;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(SharedServer.class)
final class ThrottlesIT {
    private final Api api;

    ThrottlesIT(Api api) {
        this.api = api;
    }

    @Test
    void aThrottleIsSetReadAndLifted() {
        api.get("/throttles/crm").isProblem(404, "not-found");

        JsonNode set = api.send("PUT", "/throttles/crm", "{'rate': '10/s', 'concurrent': 5}", "Sluice-Author", "ops")
                .is(200);
        assertThat(set.path("rate").asText()).isEqualTo("10/s");
        assertThat(set.path("setBy").asText()).isEqualTo("ops");
        assertThat(api.get("/throttles/crm").is(200)).isEqualTo(set);
        assertThat(Api.column(api.get("/throttles").is(200), "name")).contains("crm");
        assertThat(api.send("PUT", "/throttles/crm", "{'concurrent': 2}")
                        .is(200)
                        .path("rate")
                        .isNull())
                .isTrue();
        for (String wrong : new String[] {"{}", "{'rate': 'fast'}", "{'concurrent': -1}", "{'concurrency': 2}"}) {
            api.send("PUT", "/throttles/crm", wrong).isProblem(400, "bad-request");
        }

        api.send("DELETE", "/throttles/crm", "").is(200);
        api.send("DELETE", "/throttles/crm", "").isProblem(404, "not-found");
    }

    @Test
    void theCommandLineAndTheMetricsShowWhatWaits() {
        assertThat(sluice("set", "bank", "--rate", "10/s", "--concurrent", "0"))
                .isEqualTo("The throttle bank allows 10/s and 0 at once.\n");
        api.publish("throttled", "type: task, handler: log, throttle: bank");
        String id = api.start("throttled", "{}");

        assertThat(sluice("list")).containsPattern("bank +10/s and 0 at once +0 +1\n");
        assertThat(sluice("show", "bank")).containsPattern("throttled +handler log +0 +1 ");
        assertThat(api.send(HttpRequest.newBuilder(URI.create(api.url() + "/q/metrics")))
                        .response()
                        .body())
                .containsPattern("sluice_throttle_waiting\\{.*throttle=\"bank\".*} 1");

        assertThat(sluice("delete", "bank")).contains("no longer limits");
        api.completed(id);
    }

    private String sluice(String... arguments) {
        return Outcome.of(Stream.of(List.of("throttle"), List.of(arguments), List.of("--url", api.url()))
                        .flatMap(List::stream)
                        .toArray(String[]::new))
                .succeeded();
    }
}
