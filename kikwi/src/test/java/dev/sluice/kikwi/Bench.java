package dev.sluice.kikwi;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.Event;
import dev.sluice.FlowFile;
import dev.sluice.Handler;
import dev.sluice.HistoryEvent;
import dev.sluice.InFlight;
import dev.sluice.Incident;
import dev.sluice.Instance;
import dev.sluice.NewInstance;
import dev.sluice.Sluice;
import dev.sluice.SluiceBuilder;
import dev.sluice.Wait;
import dev.sluice.internal.api.Internals;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;

/** An engine in memory, under a manual clock, with a handler for every task of the flows that it is given. */
final class Bench implements AutoCloseable {
    static final Instant START = Instant.parse("2030-01-01T00:00:00Z");

    final List<String> calls = new CopyOnWriteArrayList<>();
    private final AtomicReference<Instant> now = new AtomicReference<>(START);
    private final Map<String, Handler> behaviour = new ConcurrentHashMap<>();
    private final Sluice sluice;
    private final List<String> flowKeys;

    Bench(List<FlowFile> processes) {
        List<String> flows = processes.stream()
                .map(file -> KikwiImporter.convert(file).yaml())
                .toList();
        SluiceBuilder builder = Sluice.builder().store("memory:").clock(now::get);
        flows.stream()
                .flatMap(flow -> Sketch.parse(flow).findValuesAsText("handler").stream())
                .distinct()
                .forEach(name -> builder.handler(name, task -> {
                    calls.add(name);
                    return behaviour.getOrDefault(name, idle -> null).handle(task);
                }));
        sluice = builder.start();
        flows.forEach(flow -> sluice.flows().publish(FlowFile.of(flow), InFlight.KEEP));
        flowKeys = flows.stream()
                .map(flow -> Sketch.parse(flow).path("key").asText())
                .toList();
    }

    Sluice sluice() {
        return sluice;
    }

    String flowKey(int index) {
        return flowKeys.get(index);
    }

    void on(String handler, Handler does) {
        behaviour.put(handler, does);
    }

    /** Starts the first flow, with the business key {@code parent}. */
    String start(Map<String, ?> variables) {
        return start(flowKey(0), variables);
    }

    String start(String flow, Map<String, ?> variables) {
        String id = sluice.instances()
                .start(NewInstance.of(flow).businessKey("parent").variables(variables))
                .instance()
                .id();
        settle();
        return id;
    }

    void message(String key) {
        sluice.events().send(Event.of("message").key(key).data(Map.of("lastMessage", key)));
        settle();
    }

    void complete(String id, Map<String, ?> variables) {
        sluice.tasks()
                .complete(sluice.tasks().query().instance(id).list().getFirst().id(), variables);
        settle();
    }

    void advance(Duration duration) {
        now.updateAndGet(time -> time.plus(duration));
        settle();
    }

    void settle() {
        long deadline = System.nanoTime() + Duration.ofMinutes(1).toNanos();
        while (!Internals.of(sluice).node().isQuiet()) {
            assertThat(System.nanoTime())
                    .withFailMessage("The engine did not come to rest")
                    .isLessThan(deadline);
            LockSupport.parkNanos(200_000);
        }
    }

    Instance get(String id) {
        return sluice.instances().get(id);
    }

    List<Instance> instances(String flow) {
        return sluice.instances().query().flow(flow).list();
    }

    /** The steps that it waits at or, once it has finished, its state and its last step. */
    String where(String id) {
        Instance instance = get(id);
        return instance.state() == Instance.State.ACTIVE
                ? instance.waits().stream().map(Wait::step).collect(Collectors.joining(" "))
                : instance.state() + " " + path(id).getLast();
    }

    List<String> path(String id) {
        return sluice.instances().history(id).stream()
                .filter(event -> event.type().equals("step.finished"))
                .map(HistoryEvent::step)
                .toList();
    }

    List<String> keys(String id) {
        return get(id).waits().stream()
                .flatMap(wait -> wait.events().stream())
                .map(Wait.AwaitedEvent::key)
                .toList();
    }

    /** When its timers are due, from the start of the clock. */
    List<Duration> timers(String id) {
        return get(id).waits().stream()
                .flatMap(wait -> wait.timers().stream())
                .map(timer -> Duration.between(START, timer.dueAt()))
                .toList();
    }

    List<Incident> incidents() {
        return sluice.incidents().query().state(Incident.State.OPEN).list();
    }

    @Override
    public void close() {
        sluice.close();
    }
}
