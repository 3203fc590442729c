package dev.sluice.internal.state;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.databind.annotation.JsonDeserialize;
import dev.sluice.internal.json.Json;
import dev.sluice.internal.json.Unparsed;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One event of history. An outbox row's body is a list of these. */
@JsonInclude(JsonInclude.Include.NON_EMPTY)
public record HistoryEntry(
        String type,
        @Nullable String step,

        @JsonDeserialize(using = Unparsed.Reader.class) @Nullable
        Map<String, @Nullable Object> data) {
    /** Makes one from names and values in turn, leaving out those that are null. */
    public static HistoryEntry of(String type, @Nullable String step, @Nullable Object... namesAndValues) {
        Map<String, @Nullable Object> data = new LinkedHashMap<>();
        for (int i = 0; i < namesAndValues.length; i += 2) {
            if (namesAndValues[i + 1] != null) {
                data.put(String.valueOf(namesAndValues[i]), namesAndValues[i + 1]);
            }
        }
        return new HistoryEntry(type, step, data);
    }

    public static List<HistoryEntry> listOf(String body) {
        return List.of(Json.read(body, HistoryEntry[].class));
    }

    public HistoryEntry by(String author) {
        Map<String, @Nullable Object> signed = new LinkedHashMap<>(fields());
        signed.put("by", author);
        return new HistoryEntry(type, step, signed);
    }

    /** Text that is in each row of history in which the step has finished. */
    public static String finishing(String step) {
        return Json.write(of("step.finished", step));
    }

    public Map<String, @Nullable Object> fields() {
        return data == null ? Map.of() : data;
    }

    public @Nullable String text(String field) {
        return (String) fields().get(field);
    }
}
