package dev.sluice.testkit;

import dev.sluice.Event;
import dev.sluice.FlowFile;
import dev.sluice.Handler;
import dev.sluice.HistoryLevel;
import dev.sluice.InFlight;
import dev.sluice.NewInstance;
import dev.sluice.Rehearsal;
import dev.sluice.Sluice;
import dev.sluice.SluiceBuilder;
import dev.sluice.internal.api.FlowFiles;
import dev.sluice.internal.api.Internals;
import dev.sluice.internal.expression.Span;
import dev.sluice.internal.expression.Timekeeping;
import dev.sluice.internal.runtime.Node;
import dev.sluice.internal.state.QueueName;
import dev.sluice.internal.state.throttle.ThrottleState;
import dev.sluice.internal.store.memory.MemoryRepository;
import dev.sluice.internal.store.task.TaskTable;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/**
 * A real engine in memory, new for each test, under a clock that only the test moves. Each of its methods returns once
 * all that follows has run, so a test never waits.
 *
 * {@snippet :
 * @RegisterExtension
 * final TestEngine engine = TestEngine.of(Path.of("flows"));
 *
 * @Test
 * void silenceClosesIt() {
 *     TestedInstance conversation = engine.start("conversation", Map.of());
 *     engine.advance("5d");
 *     conversation.assertCompleted().assertPassed("close");
 * }
 * }
 */
public final class TestEngine implements BeforeEachCallback, AfterEachCallback {

    static final Duration PATIENCE = Duration.ofSeconds(30);
    private static final int MOST_LEASES = 10_000;

    private final List<FlowFile> flows;
    private final Consumer<SluiceBuilder> settings;
    private final ManualClock clock;

    /** An engine that an application has made, which outlasts each test. */
    private final @Nullable SharedEngine shared;

    private FailedAssertions assertions = new FailedAssertions();
    private SlowCalls slowCalls;
    private @Nullable StubWorkers workers;
    private @Nullable Sluice running;

    private TestEngine(List<FlowFile> flows, Consumer<SluiceBuilder> settings) {
        this(flows, settings, new ManualClock(), null);
    }

    private TestEngine(
            List<FlowFile> flows, Consumer<SluiceBuilder> settings, ManualClock clock, @Nullable SharedEngine shared) {
        this.flows = flows;
        this.settings = settings;
        this.clock = clock;
        this.shared = shared;
        this.slowCalls = new SlowCalls(clock);
    }

    /** With the flow file, or those under the folder. */
    public static TestEngine of(Path fileOrFolder) {
        return new TestEngine(FlowFiles.under(fileOrFolder), builder -> {});
    }

    public static TestEngine of(FlowFile... flows) {
        return new TestEngine(List.of(flows), builder -> {});
    }

    /**
     * Drives an engine that something else has built with this clock, and starts and closes, as a container does. After each
     * test the stubs are taken away and, if the store is in memory, the instances and events. The clock does not go back.
     */
    public static TestEngine on(Sluice sluice, ManualClock clock) {
        return new TestEngine(List.of(), builder -> {}, clock, new SharedEngine(sluice));
    }

    /** A copy whose builder is also given these settings, such as handlers, limits or a sink. */
    public TestEngine with(Consumer<SluiceBuilder> more) {
        if (shared != null) {
            throw new IllegalStateException("This engine has been built already");
        }
        return new TestEngine(flows, settings.andThen(more));
    }

    @Override
    public void beforeEach(ExtensionContext context) {
        running = shared == null ? build() : shared.sluice;
        assertions = new FailedAssertions();
        slowCalls = new SlowCalls(clock);
        workers = new StubWorkers(sluice(), slowCalls);
        node().settings.handlers.replaceAll((name, handler) -> assertions.watching(handler));
        node().settings.timeLimitsGoByRealTime = true;
        sluice().start();
    }

    @Override
    public void afterEach(ExtensionContext context) {
        if (running != null) {
            if (shared == null) {
                running.close();
                slowCalls.abandon();
            } else {
                shared.reset(slowCalls::abandon);
            }
            running = null;
        }
        assertions.check();
    }

    /** The whole API. After a change through it, call {@link #settle}. */
    public Sluice sluice() {
        if (running == null) {
            throw new IllegalStateException("The engine runs during a test: put it in a field with @RegisterExtension");
        }
        return running;
    }

    /**
     * Has the engine follow the transactions of the test's own database, for the rest of this test. Connections from the result
     * can be given to {@link Sluice#within}, and handlers get their step's transaction from it.
     */
    public DataSource join(DataSource database) {
        return node().store instanceof MemoryRepository memory ? FollowedConnection.source(database, memory) : database;
    }

    /** Gives the engine a handler for the rest of this test, in place of any with that name. */
    public Stub stub(String name, Handler handler) {
        Stub stub = new Stub(this, handler);
        node().settings.handlers.put(name, assertions.watching(slowCalls.handlerFor(stub)));
        settle();
        return stub;
    }

    /** Stubs a handler that does nothing. */
    public Stub stub(String name) {
        return stub(name, task -> null);
    }

    /**
     * Gives a topic a worker for the rest of this test, which leases each task for 30 seconds. It completes it with what the
     * handler sets and the fields of what it returns, or fails it with what it throws.
     */
    public Stub stubWorker(String topic, Handler handler) {
        Stub stub = new Stub(this, handler);
        workers().put(topic, stub);
        settle();
        return stub;
    }

    /** Stubs a worker that completes each task with nothing. */
    public Stub stubWorker(String topic) {
        return stubWorker(topic, task -> null);
    }

    public TestInstance start(String flow, Map<String, ? extends @Nullable Object> variables) {
        return start(NewInstance.of(flow).variables(variables));
    }

    public TestInstance start(NewInstance instance) {
        String id = sluice().instances().start(instance).instance().id();
        settle();
        return new TestInstance(this, id);
    }

    /** The flow's newest instance, such as one that a trigger or a call has started. */
    public TestInstance latest(String flow) {
        return sluice().instances().query().flow(flow).page(1, null).items().stream()
                .map(instance -> new TestInstance(this, instance.id()))
                .findFirst()
                .orElseThrow(
                        () -> new AssertionError("Expected an instance of the flow " + flow + ", but there is none"));
    }

    public void send(Event event) {
        sluice().events().send(event);
        settle();
    }

    /** Publishes, and lets the rollout finish. */
    public void publish(FlowFile flow, InFlight inFlight) {
        sluice().flows().publish(flow, inFlight);
        settle();
    }

    /** Tells what that version would have done to the instances that this test has run, and publishes nothing. */
    public Rehearsal rehearse(FlowFile flow) {
        return sluice().flows().rehearsals().run(flow);
    }

    public Instant now() {
        return clock.instant();
    }

    /**
     * Advances by a duration as flows write them, such as {@code 5d} or {@code 1h30m}. A day is 24 hours here. Working
     * time, such as {@code 2 working days}, goes by the calendar of the flows that have one, and those must agree.
     */
    public void advance(String duration) {
        Span span = Span.parseAny(duration);
        advance(span.working() ? lengthOfWorkingTime(span) : span.toDuration());
    }

    private Duration lengthOfWorkingTime(Span span) {
        List<Long> ends = sluice().flows().list().stream()
                .map(flow ->
                        node().catalog.definition(flow.key(), flow.version()).timekeeping())
                .filter(timekeeping -> timekeeping.calendar() != null)
                .map(timekeeping -> timekeeping.add(span, clock.millis()))
                .distinct()
                .toList();
        if (ends.size() != 1 || ends.getFirst() == Timekeeping.NEVER) {
            throw new IllegalArgumentException("That working time has no one end: "
                    + (ends.isEmpty()
                            ? "no flow has a calendar"
                            : ends.size() > 1 ? "the flows' calendars differ" : "it is too long"));
        }
        return Duration.ofMillis(ends.getFirst() - clock.millis());
    }

    /** Stops at each time on the way at which a timer, a retry, a schedule or a throttled step is due, as real time would. */
    public void advance(Duration duration) {
        if (duration.isNegative()) {
            throw new IllegalArgumentException("Time cannot go back, as " + duration + " would have it");
        }
        long end = clock.millis() + duration.toMillis();
        settle();
        while (clock.millis() < end) {
            clock.set(Instant.ofEpochMilli(Math.min(end, nextDueMillis())));
            settle();
        }
    }

    /** Returns once the engine has nothing left to do at the present time. Throws an assertion that failed in a handler. */
    public void settle() {
        long deadline = System.nanoTime() + PATIENCE.toNanos();
        while (!node().isQuietBut(slowCalls.slots())
                || slowCalls.answerNextDue()
                || workers().fetchNext()
                || hasSinkBehind()) {
            assertions.check();
            if (System.nanoTime() - deadline > 0) {
                throw new AssertionError("The engine is still busy after " + PATIENCE.toSeconds()
                        + " seconds: a handler is blocked, or a flow loops without waiting");
            }
            LockSupport.parkNanos(50_000);
        }
        assertions.check();
    }

    void answerCallsOf(Stub stub) {
        do {
            settle();
        } while (slowCalls.answerNextOf(stub));
    }

    private Sluice build() {
        clock.set(ManualClock.START);
        SluiceBuilder builder = Sluice.builder()
                .store("memory:")
                .flows(flows)
                .pollInterval(Duration.ofMillis(10))
                .shutdownTimeout(Duration.ofMillis(100));
        settings.accept(builder);
        return builder.clock(clock).historyLevel(HistoryLevel.FULL).build();
    }

    private StubWorkers workers() {
        return Objects.requireNonNull(workers);
    }

    private boolean hasSinkBehind() {
        return sluice().connectors().sinks().values().stream()
                .anyMatch(sink -> sink.pending() > 0 && sink.failure() == null);
    }

    private long nextDueMillis() {
        LongStream queues = Stream.of(TaskTable.values())
                .flatMap(table -> node().store.findQueueHeads(table).stream())
                .mapToLong(head -> Math.max(head.dueAt(), throttleOpensAt(QueueName.parse(head.queue()))));
        LongStream leases = node().store.findExpiredLeases(TaskTable.EXTERNAL, Long.MAX_VALUE, MOST_LEASES).stream()
                .mapToLong(task -> task.state().dueAt());
        return LongStream.concat(LongStream.concat(queues, leases), slowCalls.times())
                .filter(due -> due > clock.millis())
                .min()
                .orElse(Long.MAX_VALUE);
    }

    private long throttleOpensAt(QueueName queue) {
        return Optional.ofNullable(queue.throttle())
                .flatMap(name -> node().store.findDocument(ThrottleState.keyOf(name)))
                .map(stored -> ThrottleState.of(stored).opensAt())
                .orElse(0L);
    }

    private Node node() {
        return Internals.of(sluice()).node();
    }
}
