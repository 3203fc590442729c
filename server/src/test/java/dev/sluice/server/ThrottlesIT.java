package dev.sluice.server;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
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
}
