package dev.sluice.dapr.internal;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.Draft;
import dev.sluice.DraftConflictException;
import dev.sluice.Flow;
import dev.sluice.Flows;
import dev.sluice.InFlight;
import dev.sluice.InvalidFlowException;
import dev.sluice.SluiceException;
import dev.sluice.cloudevents.internal.IncomingEvents;
import dev.sluice.dapr.internal.AppChannel.Reply;
import dev.sluice.internal.json.Json;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An actor for each flow. It keeps nothing itself: its edits take turns with the console's through the store. */
record FlowActor(Flows flows) {

    static final String TYPE = "FlowDefinitionManager";

    Reply call(String key, String method, byte[] body) {
        try {
            return switch (method) {
                case "getFlowDefinition" -> Reply.ok(flows.drafts().get(key));
                case "updateFlowDefinition" ->
                    Reply.ok(update(key, argument(body, "baseRevision", "flow", "set", "unset")));
                case "publish" -> {
                    JsonNode request = argument(body, "revision", "inFlight");
                    yield Reply.ok(flows.drafts().publish(key, revision(request, "revision"), inFlight(request)));
                }
                case "stop" -> Reply.ok(isActive(flows.stop(key)));
                case "start" -> Reply.ok(isActive(flows.start(key)));
                case "isActive" -> Reply.ok(isActive(flows.get(key)));
                default -> Reply.failure(404, TYPE + " has no method " + method);
            };
        } catch (SluiceException refusal) {
            return failure(refusal);
        }
    }

    private Draft update(String key, JsonNode request) {
        Map<String, @Nullable Object> set = new HashMap<>();
        if (request.hasNonNull("flow")) {
            set.put("", IncomingEvents.plain(request.path("flow")));
        }
        if ((request.hasNonNull("set") && !request.path("set").isObject())
                || (request.hasNonNull("unset") && !request.path("unset").isArray())) {
            throw IncomingEvents.unreadable("'set' must be an object, and 'unset' a list");
        }
        request.path("set").forEachEntry((pointer, value) -> set.put(pointer, IncomingEvents.plain(value)));
        List<String> unset =
                request.path("unset").valueStream().map(JsonNode::asText).toList();
        return flows.drafts().edit(key, revision(request, "baseRevision"), set, unset);
    }

    private static boolean isActive(Flow flow) {
        return flow.state() == Flow.State.RUNNING;
    }

    private static JsonNode argument(byte[] body, String... fields) {
        JsonNode argument = IncomingEvents.parse(body);
        argument.forEachEntry((name, value) -> {
            if (!List.of(fields).contains(name)) {
                throw IncomingEvents.unreadable(
                        "Unknown field " + Json.quote(name) + ". The fields are: " + String.join(", ", fields));
            }
        });
        return argument;
    }

    private static long revision(JsonNode request, String field) {
        if (!request.path(field).isIntegralNumber() || !request.path(field).canConvertToLong()) {
            throw IncomingEvents.unreadable(
                    "'" + field + "' is required: the revision that getFlowDefinition gave, or 0 for a new flow");
        }
        return request.path(field).longValue();
    }

    private static InFlight inFlight(JsonNode request) {
        String given = request.hasNonNull("inFlight") ? request.path("inFlight").asText() : "keep";
        return Stream.of(InFlight.values())
                .filter(policy -> policy.name().equalsIgnoreCase(given))
                .findFirst()
                .orElseThrow(() -> IncomingEvents.unreadable("'inFlight' must be keep, retime or migrate"));
    }

    /** Never 200 with an error header, which a caller could take for success, nor 404, which means no such method. */
    private static Reply failure(SluiceException refusal) {
        Map<String, Object> problem = new HashMap<>();
        problem.put("code", refusal.code().name().toLowerCase(Locale.ROOT).replace('_', '-'));
        problem.put("detail", String.valueOf(refusal.getMessage()));
        if (refusal instanceof DraftConflictException clash) {
            problem.put("conflicts", clash.conflicts());
        } else if (refusal instanceof InvalidFlowException invalid) {
            problem.put("problems", invalid.problems());
        }
        return new Reply(refusal.code() == SluiceException.Code.UNAVAILABLE ? 503 : 422, problem);
    }
}
