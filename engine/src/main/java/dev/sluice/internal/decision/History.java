package dev.sluice.internal.decision;

import com.fasterxml.jackson.databind.util.RawValue;
import dev.sluice.internal.json.Json;
import dev.sluice.internal.state.HistoryEntry;
import dev.sluice.internal.store.UnitOfWork;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The events that one decision adds to an instance's history. */
final class History {
    private final List<HistoryEntry> entries = new ArrayList<>();
    private long carriedChars;
    private @Nullable String signer;

    void add(String type, @Nullable String step, @Nullable Object... namesAndValues) {
        add(HistoryEntry.of(type, step, namesAndValues));
    }

    void add(HistoryEntry entry) {
        entries.add(signer == null ? entry : entry.by(signer));
    }

    /** Names the author in the events that the action adds. */
    void signed(@Nullable String author, Runnable action) {
        signer = author;
        try {
            action.run();
        } finally {
            signer = null;
        }
    }

    /** JSON text, as a value for {@link #add}. */
    Object carry(String json) {
        carriedChars += json.length();
        return new RawValue(json);
    }

    /** Variables as JSON text, as a value for {@link #add}; null if there are none. */
    @Nullable
    Object carry(Map<String, String> variables) {
        Map<String, Object> values = new TreeMap<>();
        variables.forEach((name, json) -> values.put(name, carry(json)));
        return values.isEmpty() ? null : values;
    }

    /** How much of users' data the events hold. */
    long carriedChars() {
        return carriedChars;
    }

    void writeTo(UnitOfWork.Builder unit) {
        if (!entries.isEmpty()) {
            unit.history(Json.write(entries));
        }
    }
}
