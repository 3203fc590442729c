package dev.sluice.acceptance.crash;

import dev.sluice.BusinessError;
import dev.sluice.Fetch;
import dev.sluice.NewInstance;
import dev.sluice.Sluice;
import dev.sluice.internal.json.Json;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** What a {@link NodeMain} does for the shop, its staff and its workers. JSON goes as one word. */
final class OrderRequests {
    static final Duration LEASE = Duration.ofSeconds(1);

    /** As much of a fetched task as a worker needs. */
    record Job(String id, String token, String topic, String order, String key, Map<String, Object> input) {}

    private OrderRequests() {}

    static Object obey(Sluice sluice, String command, List<String> words) {
        String id = words.getFirst();
        switch (command) {
            case "place" ->
                sluice.instances()
                        .start(NewInstance.of("order").id(id).businessKey(id).variables(object(words.get(1))));
            case "cancel" -> sluice.instances().cancelAndUndo(id);
            case "hasten" -> passDeadline(sluice, id);
            case "judge" -> sluice.tasks().complete(id, Map.of("approved", Boolean.valueOf(words.get(1))));
            case "complete" -> sluice.tasks().complete(id, words.get(1), Map.of());
            case "fail" -> sluice.tasks().fail(id, words.get(1), "The provider has failed");
            case "refuse" ->
                sluice.tasks().fail(id, words.get(1), new BusinessError("refused", "The provider refuses"));
            case "waits" -> {
                return sluice.instances().get(id).waits().stream()
                        .map(wait -> wait.step() + ": " + wait.reason())
                        .toList();
            }
            case "approvals" -> {
                return sluice.tasks().query().atStep(id).page(100, null).items().stream()
                        .map(task -> task.id() + "," + task.instanceId())
                        .collect(Collectors.joining(" "));
            }
            case "fetch" -> {
                Fetch fetch = Fetch.of("worker", id.split(",", -1))
                        .max(20)
                        .lease(LEASE)
                        .waitUpTo(Duration.ofMillis(200));
                return Json.write(sluice.tasks().fetch(fetch).stream()
                        .map(task -> new Job(
                                task.id(),
                                task.token(),
                                task.topic(),
                                task.instanceId(),
                                task.idempotencyKey(),
                                object(Json.write(task.input()))))
                        .toList());
            }
            default -> throw new IllegalArgumentException(command);
        }
        return "";
    }

    /** Two working days cannot be waited for, so the timer is moved. */
    private static void passDeadline(Sluice sluice, String id) {
        sluice.instances().get(id).waits().stream()
                .flatMap(wait -> wait.timers().stream())
                .filter(timer -> "late".equals(timer.catchId()))
                .forEach(timer -> sluice.instances().moveTimer(id, timer.id(), Instant.now()));
    }

    @SuppressWarnings("unchecked")
    private static Map<String, Object> object(String json) {
        return Json.read(json, Map.class);
    }
}
