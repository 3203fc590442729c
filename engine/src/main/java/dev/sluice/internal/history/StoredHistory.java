package dev.sluice.internal.history;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonTypeName;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.internal.json.Json;
import dev.sluice.internal.json.NotUnderstood;
import dev.sluice.internal.json.Unparsed;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The one stored form of events. A row of history is a list of {@code {type, step, data}}. */
public final class StoredHistory {
    private static final Map<Class<?>, String> TYPES = Stream.of(Entry.class.getPermittedSubclasses())
            .flatMap(family -> Stream.of(family.getPermittedSubclasses()))
            .collect(Collectors.toUnmodifiableMap(
                    kind -> kind, kind -> kind.getAnnotation(JsonTypeName.class).value()));
    private static final Map<String, Class<?>> KINDS =
            TYPES.keySet().stream().collect(Collectors.toUnmodifiableMap(StoredHistory::typeOf, kind -> kind));

    private record Form(String type, @Nullable String step, Data data) {}

    private record Data(
            @JsonUnwrapped @JsonIgnoreProperties("step") Entry entry,
            @Nullable String by) {}

    private StoredHistory() {}

    public static String typeOf(Class<?> kind) {
        return Objects.requireNonNull(TYPES.get(kind));
    }

    public static String write(List<Recorded> events) {
        Form[] forms = new Form[events.size()];
        for (int i = 0; i < forms.length; i++) {
            Recorded event = events.get(i);
            forms[i] = new Form(event.type(), event.entry().step(), new Data(event.entry(), event.by()));
        }
        return Json.write(forms);
    }

    /** The event's data alone, as plain values. */
    public static Map<String, @Nullable Object> dataOf(Recorded event) {
        return Unparsed.object(Json.write(new Data(event.entry(), event.by())));
    }

    /** Throws {@link NotUnderstood} for a type or field of a later release. */
    public static List<Recorded> read(String row) {
        return Json.read(row, JsonNode.class)
                .valueStream()
                .map(StoredHistory::read)
                .toList();
    }

    /** Text that is in each row in which the step has finished. */
    public static String finishing(String step) {
        return "{\"type\":\"" + typeOf(StepEntry.Finished.class) + "\",\"step\":" + Json.write(step);
    }

    private static Recorded read(JsonNode stored) {
        Class<?> kind = KINDS.get(stored.path("type").asText());
        if (kind == null) {
            throw new NotUnderstood("there is no event " + stored.path("type"));
        }
        ObjectNode fields = stored.get("data") instanceof ObjectNode data ? data : Json.MAPPER.createObjectNode();
        JsonNode by = fields.remove("by");
        if (stored.hasNonNull("step")) {
            fields.set("step", stored.get("step"));
        }
        return new Recorded((Entry) Json.readStored(fields, kind), by == null ? null : by.textValue());
    }
}
