package dev.sluice.acceptance.simulation;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.internal.json.Json;
import dev.sluice.internal.state.StoredVersion;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** What the checks know of a flow: the JSON of its versions and its own events, with none of the engine's model. */
final class PublishedFlow {
    /** A publish that re-times or migrates. */
    record Order(int version, boolean migrates) {}

    /** When a version's publish was decided, and when it was committed. */
    private record Arrival(long publishedAt, long storedAt) {}

    final String key;
    final List<Order> rollouts = new ArrayList<>();
    private final List<PublishedVersion> versions = new ArrayList<>();
    private final List<Arrival> arrivals = new ArrayList<>();
    private final Set<String> awaited = new HashSet<>();
    private Long stoppedAt;
    private long stoppedMillis;
    private long longestRun = Long.MIN_VALUE;

    PublishedFlow(String key) {
        this.key = key;
    }

    void add(StoredVersion stored, long now) {
        Promise.STARTS.require(
                stored.version() == version() + 1,
                "version %s of %s follows version %s",
                stored.version(),
                key,
                version());
        versions.add(new PublishedVersion(stored.version(), Json.read(stored.content(), JsonNode.class)));
        arrivals.add(new Arrival(stored.publishedAt(), now));
        for (JsonNode step : versions.getLast().steps()) {
            if (step.path("type").asText().equals("receive")) {
                awaited.add(step.path("event").asText());
            }
            step.path("catch")
                    .forEach(caught -> awaited.add(caught.path("event").asText()));
        }
    }

    void apply(Transition.Entry event, long now) {
        runningTime(now);
        if (event.is("flow.published") && !event.text("inFlight").equals("keep") && version() > 1) {
            rollouts.add(new Order(
                    event.data().path("version").asInt(), event.text("inFlight").equals("migrate")));
        } else if (event.is("flow.stopped")) {
            stoppedAt = event.time();
        } else if (event.is("flow.started")) {
            stoppedMillis += Math.max(0, event.time() - stoppedAt);
            stoppedAt = null;
        }
    }

    int version() {
        return versions.size();
    }

    boolean isStopped() {
        return stoppedAt != null;
    }

    boolean awaits(String eventType) {
        return awaited.contains(eventType);
    }

    /** A clock that stands still during stops. A stop is dated from its decision, but this clock does not go back. */
    long runningTime(long now) {
        longestRun = Math.max(longestRun, (stoppedAt == null ? now : stoppedAt) - stoppedMillis);
        return longestRun;
    }

    PublishedVersion at(int version) {
        return versions.get(version - 1);
    }

    JsonNode content(int version) {
        return at(version).content;
    }

    long publishedAt(int version) {
        return arrivals.get(version - 1).publishedAt();
    }

    long storedAt(int version) {
        return arrivals.get(version - 1).storedAt();
    }

    /** {@code trigger} is empty for an instance that none started. */
    String start(int version, String trigger) {
        JsonNode content = content(version);
        return content.path("triggers")
                .path(trigger)
                .path("start")
                .asText(content.path("start").asText());
    }

    JsonNode step(int version, String id) {
        return at(version).step(id);
    }

    JsonNode timing(int version, String stepId, String catchId) {
        int source = timedBy(version, stepId, catchId);
        return timingIn(step(source, at(source).successor(stepId)), catchId);
    }

    /** The version whose times are in force for a timer: the latest rollout that has it, or else the instance's own. */
    int timedBy(int version, String stepId, String catchId) {
        for (Order order : rollouts.reversed()) {
            String successor = order.version() > version ? at(order.version()).successor(stepId) : null;
            if (successor != null && timingIn(step(order.version(), successor), catchId) != null) {
                return order.version();
            }
        }
        return version;
    }

    /** Null if the step has no such timer. */
    static JsonNode timingIn(JsonNode step, String catchId) {
        JsonNode timing = catchId.isEmpty() ? step : step.path("catch").path(catchId);
        return timing.has("after") || timing.has("at") ? timing : null;
    }
}
