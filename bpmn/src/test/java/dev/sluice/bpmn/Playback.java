package dev.sluice.bpmn;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.BusinessError;
import dev.sluice.Event;
import dev.sluice.Fetch;
import dev.sluice.FetchedTask;
import dev.sluice.Instance;
import dev.sluice.Sluice;
import dev.sluice.Wait;
import dev.sluice.internal.json.Json;
import dev.sluice.testkit.TestEngine;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** Makes the moves that were recorded on Operaton, and compares what is waited for after each. */
final class Playback {
    private static final int MOST = 1_000;

    private final TestEngine engine;
    private final Sluice sluice;

    private record Open(Instance instance, Wait waiting) {}

    private record State(List<String> work, List<String> timers, List<String> events, boolean ended) {}

    Playback(TestEngine engine) {
        this.engine = engine;
        this.sluice = engine.sluice();
    }

    /** The first difference, if there is one. */
    Optional<String> play(JsonNode runs) {
        for (int run = 0; run < runs.size(); run++) {
            StringBuilder made = new StringBuilder("run " + run + ":");
            for (JsonNode move : runs.get(run)) {
                made.append(' ')
                        .append(move.path("do").asText())
                        .append(' ')
                        .append(move.path("at").asText())
                        .append(move.path("code").asText())
                        .append(move.path("variables"))
                        .append(';');
                make(move);
                engine.settle();
                JsonNode then = move.path("then");
                State wanted = new State(
                        sorted(then.path("work"), Playback::id),
                        sorted(then.path("timers"), Playback::id),
                        sorted(then.path("events"), type -> type),
                        then.path("ended").asBoolean());
                List<String> incidents = waits().filter(open -> open.waiting().incidentId() != null)
                        .map(open -> open.waiting().reason())
                        .toList();
                if (!state().equals(wanted)) {
                    return Optional.of(made + " gives " + state() + ", and not " + wanted + " " + incidents);
                }
            }
            live().stream()
                    .filter(instance -> instance.parentId() == null)
                    .forEach(instance -> sluice.instances().cancel(instance.id()));
            engine.settle();
        }
        return Optional.empty();
    }

    private void make(JsonNode move) {
        String at = move.path("at").asText();
        Map<String, Object> variables =
                move.has("variables") ? Json.parseObject(move.get("variables").toString()) : Map.of();
        switch (move.path("do").asText()) {
            case "start" -> sluice.instances().start(id(at), variables);
            case "start-by-message" -> sluice.events().send(Event.of(at).data(variables));
            case "signal" -> sluice.events().send(Event.of(at).broadcast(true));
            case "message" -> {
                Open open = waits().filter(each -> each.waiting().events().stream()
                                .anyMatch(event -> event.type().equals(at)))
                        .findFirst()
                        .orElseThrow();
                sluice.events().sendTo(open.instance().id(), Event.of(at).data(variables));
            }
            case "fire" ->
                waits().flatMap(open -> open.waiting().timers().stream()
                                .filter(timer -> nameOf(timer, open).equals(id(at)))
                                .map(timer -> Map.entry(open.instance().id(), timer.id())))
                        .findFirst()
                        .ifPresent(
                                timer -> sluice.instances().moveTimer(timer.getKey(), timer.getValue(), engine.now()));
            default -> answer(move, variables);
        }
    }

    private void answer(JsonNode move, Map<String, Object> variables) {
        String task = waits().map(Open::waiting)
                .filter(wait -> wait.step().equals(id(move.path("at").asText())))
                .findFirst()
                .orElseThrow()
                .taskId();
        String topic = sluice.tasks().get(task).topic();
        if (topic == null) {
            sluice.tasks().complete(task, variables);
            return;
        }
        FetchedTask fetched = sluice.tasks().fetch(Fetch.of("playback", topic)).getFirst();
        if (move.has("code")) {
            sluice.tasks()
                    .fail(
                            fetched.id(),
                            fetched.token(),
                            new BusinessError(move.get("code").asText()));
        } else {
            sluice.tasks().complete(fetched.id(), fetched.token(), variables);
        }
    }

    private State state() {
        List<Open> waits = waits().toList();
        return new State(
                waits.stream()
                        .map(Open::waiting)
                        .filter(wait -> wait.type().equals("external") && wait.taskId() != null)
                        .map(Wait::step)
                        .sorted()
                        .toList(),
                waits.stream()
                        .flatMap(open -> open.waiting().timers().stream().map(timer -> nameOf(timer, open)))
                        .sorted()
                        .toList(),
                waits.stream()
                        .flatMap(open -> open.waiting().events().stream())
                        .map(Wait.AwaitedEvent::type)
                        .sorted()
                        .toList(),
                live().isEmpty());
    }

    private List<Instance> live() {
        return sluice.instances()
                .query()
                .state(Instance.State.ACTIVE)
                .page(MOST, null)
                .items();
    }

    private Stream<Open> waits() {
        return live().stream().flatMap(instance -> instance.waits().stream().map(wait -> new Open(instance, wait)));
    }

    private static String nameOf(Wait.Timer timer, Open open) {
        return timer.catchId() == null ? open.waiting().step() : timer.catchId();
    }

    private static List<String> sorted(JsonNode names, Function<String, String> spelling) {
        return names.valueStream().map(JsonNode::asText).map(spelling).sorted().toList();
    }

    private static String id(String element) {
        return element.replaceAll("(?U)[^\\w-]", "-");
    }
}
