package dev.sluice.client;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.MapperFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.json.JsonMapper;
import dev.sluice.FetchedTask;
import dev.sluice.Wait;
import dev.sluice.internal.json.Json;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The API's JSON. Values are mapped as the embedded engine maps them, and what a later server adds is passed over. */
final class Wire {
    static final ObjectMapper MAPPER = ((JsonMapper) Json.MAPPER)
            .rebuild()
            .enable(MapperFeature.ACCEPT_CASE_INSENSITIVE_ENUMS)
            .enable(DeserializationFeature.READ_UNKNOWN_ENUM_VALUES_AS_NULL)
            .addMixIn(Wait.Timer.class, TimerNames.class)
            .build();

    record Start(@Nullable String id, @Nullable String businessKey, Object variables) {}

    record Send(
            String type,
            @Nullable String key,
            @Nullable Object data,
            String id,
            String ttl,
            @Nullable Boolean broadcast) {}

    record SendFromSource(
            String specversion,
            String source,
            String type,
            @Nullable String subject,
            @Nullable Object data,
            String id,
            String ttl,
            @Nullable Boolean broadcast) {}

    record Fetch(
            List<String> topics,
            String worker,
            int max,
            String lease,
            @JsonProperty("wait") String waitUpTo) {}

    record Fetched(List<FetchedTask> items) {}

    record Answer(
            String id,
            String token,
            @Nullable Object variables,
            @Nullable String message,
            @Nullable String error) {}

    record Extend(List<dev.sluice.Exchange.Lease> tasks, String lease) {}

    record Exchange(
            List<?> answers,
            @Nullable Extend extend,
            @Nullable Fetch fetch) {}

    /** Of one task in an exchange, or of a whole request that was refused. */
    record Receipt(int status, String code, String detail) {
        /** The step has gone on without this attempt. */
        boolean isWithdrawn() {
            return status == 404 || status == 409;
        }
    }

    record Exchanged(List<Receipt> answers, List<Receipt> extended, List<FetchedTask> items) {}

    private interface TimerNames {
        @JsonProperty("catch")
        @Nullable
        String catchId();
    }

    private Wire() {}

    static String duration(Duration duration) {
        return duration.toMillis() + "ms";
    }

    static byte[] write(Object value) {
        try {
            return MAPPER.writeValueAsBytes(value);
        } catch (JsonProcessingException e) {
            throw new IllegalArgumentException(e.getOriginalMessage(), e);
        }
    }
}
