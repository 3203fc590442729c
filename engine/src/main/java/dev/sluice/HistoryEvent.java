package dev.sluice;

import java.time.Instant;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Something that was committed, such as {@code step.finished}. Later releases may add types. */
public record HistoryEvent(
        String id, String type, Instant time, @Nullable String step, Map<String, @Nullable Object> data) {}
