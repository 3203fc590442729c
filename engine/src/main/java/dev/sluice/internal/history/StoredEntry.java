package dev.sluice.internal.history;

import com.fasterxml.jackson.databind.annotation.JsonDeserialize;
import dev.sluice.internal.json.Json;
import dev.sluice.internal.json.Unparsed;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An event as it is stored and shown, which may be of a type that only a later release knows. */
public record StoredEntry(
        String type,
        @Nullable String step,

        @JsonDeserialize(using = Unparsed.Reader.class) @Nullable
        Map<String, @Nullable Object> data) {
    /** The row's events, without its {@linkplain Input inputs}. An event's id holds its place in this list. */
    public static List<StoredEntry> listOf(String row) {
        return Stream.of(Json.read(row, StoredEntry[].class))
                .filter(entry -> !entry.type().startsWith(Input.PREFIX))
                .toList();
    }

    public Map<String, @Nullable Object> fields() {
        return data == null ? Map.of() : data;
    }
}
