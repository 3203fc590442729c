package dev.sluice.internal.state;

import com.fasterxml.jackson.databind.annotation.JsonDeserialize;
import dev.sluice.internal.json.Json;
import dev.sluice.internal.json.Unparsed;
import dev.sluice.internal.store.row.Document;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a {@link Parcel} holds. {@code stem} begins the ids of its events. */
public record ParcelBody(
        String stem,
        String flow,
        @Nullable String instanceId,
        long time,
        @Nullable String trace,
        List<Item> items) {
    /** One event. Only an emitted one has an {@code id} of its own; {@code index} is its place in the commit. */
    public record Item(
            @Nullable String id,
            int index,
            String type,
            @Nullable String step,
            @Nullable String key,

            @JsonDeserialize(using = Unparsed.Reader.class) @Nullable
            Object data) {}

    public ParcelBody with(List<Item> newItems) {
        return new ParcelBody(stem, flow, instanceId, time, trace, newItems);
    }

    public static ParcelBody of(Document parcel) {
        return Json.read(parcel.body(), ParcelBody.class);
    }
}
