package dev.sluice.acceptance;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.Event;
import dev.sluice.Events;
import dev.sluice.Fetch;
import dev.sluice.FetchedTask;
import dev.sluice.FlowFile;
import dev.sluice.Handler;
import dev.sluice.HistoryEvent;
import dev.sluice.InFlight;
import dev.sluice.Incident;
import dev.sluice.Instance;
import dev.sluice.NewInstance;
import dev.sluice.Publication;
import dev.sluice.Sluice;
import dev.sluice.SluiceBuilder;
import dev.sluice.SluiceException;
import dev.sluice.Wait;
import dev.sluice.internal.api.Internals;
import dev.sluice.internal.expression.Span;
import dev.sluice.internal.runtime.Node;
import dev.sluice.testkit.ManualClock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** Nodes on one fresh database, under a manual clock. Handlers are to be given before the first node starts. */
public final class Rig implements AutoCloseable {
    private static final Duration PATIENCE = Duration.ofMinutes(Integer.getInteger("patienceMinutes", 2));

    public final ManualClock clock = new ManualClock();
    public final TestDatabase database;

    private final List<Consumer<SluiceBuilder>> settings = new ArrayList<>();
    private final List<Sluice> nodes = new CopyOnWriteArrayList<>();

    public Rig(TestStore store) {
        this(store.create());
    }

    public Rig(TestDatabase database) {
        this.database = database;
    }

    public Rig configure(Consumer<SluiceBuilder> setting) {
        settings.add(setting);
        return this;
    }

    public Rig handler(String name, Handler handler) {
        return configure(builder -> builder.handler(name, handler));
    }

    /** The first node that is running, started if there is none. */
    public Sluice sluice() {
        return nodes.isEmpty() ? addNode(builder -> {}) : nodes.getFirst();
    }

    /** A node beside the first, or the first again on a store that takes only one. */
    public Sluice otherNode() {
        Sluice first = sluice();
        return database.allowsSeveralNodes() ? addNode(builder -> {}) : first;
    }

    public Sluice addNode(Consumer<SluiceBuilder> ownSettings) {
        SluiceBuilder builder =
                Sluice.builder().store(database.source()).clock(clock).shutdownTimeout(Duration.ofSeconds(5));
        settings.forEach(setting -> setting.accept(builder));
        ownSettings.accept(builder);
        Sluice node = builder.start();
        nodes.add(node);
        return node;
    }

    public void close(Sluice node) {
        nodes.remove(node);
        node.close();
    }

    /** Closes every node; the next use starts a new one. */
    public void restart() {
        nodes.forEach(this::close);
    }

    public Publication publish(String flow) {
        return publish(flow, InFlight.KEEP);
    }

    public Publication publish(String flow, InFlight inFlight) {
        return sluice().flows().publish(FlowFile.of(flow), inFlight);
    }

    /** Starts an instance, lets it run as far as it can, and gives its id. */
    public String start(String flow, Map<String, ?> variables) {
        return start(NewInstance.of(flow).variables(variables));
    }

    public String start(String flow) {
        return start(NewInstance.of(flow));
    }

    public String start(NewInstance request) {
        String id = sluice().instances().start(request).instance().id();
        settle();
        return id;
    }

    /** Sends an event and lets what follows run. */
    public Events.Receipt send(Event event) {
        Events.Receipt receipt = sluice().events().send(event);
        settle();
        return receipt;
    }

    /** Moves the clock by a duration such as {@code 5d}, and lets what is due run. */
    public void advance(String duration) {
        clock.advance(Span.parse(duration).toDuration());
        settle();
    }

    /** Returns once no node has anything to do. */
    public void settle() {
        sluice();
        BooleanSupplier allQuiet =
                () -> nodes.stream().allMatch(node -> Internals.of(node).node().isQuiet());
        // One node may finish work, and leave more, between the looks at two others.
        await("the nodes to come to rest", () -> {
            long before = commits();
            return IntStream.range(0, 2 * nodes.size() - 1).allMatch(pass -> allQuiet.getAsBoolean())
                    && commits() == before;
        });
    }

    private long commits() {
        return nodes.stream()
                .mapToLong(node -> Internals.of(node).node().decider.commits())
                .sum();
    }

    public static void await(String what, BooleanSupplier condition) {
        long deadline = System.nanoTime() + PATIENCE.toNanos();
        for (long pause = 100_000; !condition.getAsBoolean(); pause = Math.min(2 * pause, 20_000_000)) {
            assertThat(System.nanoTime())
                    .withFailMessage("Gave up waiting for %s", what)
                    .isLessThan(deadline);
            LockSupport.parkNanos(pause);
        }
    }

    public Instance get(String id) {
        return sluice().instances().get(id);
    }

    public List<String> waitingAt(String id) {
        return get(id).waits().stream().map(Wait::step).toList();
    }

    /** The oldest, if there are several. */
    public Wait waitAt(String id, String step) {
        return get(id).waits().stream()
                .filter(wait -> wait.step().equals(step))
                .findFirst()
                .orElseThrow();
    }

    /** When the instance's waiting timers are due, as time since the clock's start. */
    public List<Duration> timers(String id) {
        return get(id).waits().stream()
                .flatMap(wait -> wait.timers().stream())
                .map(timer -> Duration.between(ManualClock.START, timer.dueAt()))
                .toList();
    }

    public List<HistoryEvent> history(String id, String type) {
        return sluice().instances().history(id).stream()
                .filter(event -> event.type().equals(type))
                .toList();
    }

    /** The steps that the instance has finished, in order. */
    public List<String> path(String id) {
        return history(id, "step.finished").stream().map(HistoryEvent::step).toList();
    }

    public List<Incident> openIncidents(String id) {
        return sluice().incidents()
                .query()
                .instance(id)
                .state(Incident.State.OPEN)
                .list();
    }

    /** Up to 100 tasks of the topic, each leased for a minute. */
    public List<FetchedTask> fetch(String topic) {
        return sluice().tasks().fetch(Fetch.of("worker", topic).max(100).lease(Duration.ofMinutes(1)));
    }

    /** Completes the task that the instance has at the step, as a person, and lets what follows run. */
    public void complete(String id, String step, Map<String, ?> variables) {
        sluice().tasks()
                .complete(
                        sluice().tasks()
                                .query()
                                .instance(id)
                                .atStep(step)
                                .list()
                                .getFirst()
                                .id(),
                        variables);
        settle();
    }

    /** Runs all of them at the same moment, and throws the first failure. */
    public static void race(List<? extends Runnable> rivals) {
        CountDownLatch ready = new CountDownLatch(rivals.size());
        try (ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor()) {
            List<CompletableFuture<Void>> runs = rivals.stream()
                    .map(rival -> CompletableFuture.runAsync(
                            () -> {
                                ready.countDown();
                                await("the rivals", () -> ready.getCount() == 0);
                                rival.run();
                            },
                            threads))
                    .toList();
            runs.forEach(CompletableFuture::join);
        }
    }

    public static void race(Runnable... rivals) {
        race(List.of(rivals));
    }

    public static void assertRefused(SluiceException.Code code, String messagePart, Runnable call) {
        org.assertj.core.api.Assertions.assertThatThrownBy(call::run)
                .isInstanceOfSatisfying(
                        SluiceException.class,
                        refusal -> assertThat(refusal.code())
                                .as(refusal.getMessage())
                                .isEqualTo(code))
                .hasMessageContaining(messagePart);
    }

    @Override
    public void close() {
        restart();
        database.close();
    }

    /** The first node's parts. */
    public Node node() {
        return Internals.of(sluice()).node();
    }
}
