package dev.sluice.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.sluice.BusinessError;
import dev.sluice.Event;
import dev.sluice.Events;
import dev.sluice.Instance;
import dev.sluice.NewInstance;
import dev.sluice.client.RequestException;
import dev.sluice.client.SluiceClient;
import dev.sluice.client.Task;
import dev.sluice.client.TaskHandler;
import dev.sluice.client.Worker;
import dev.sluice.server.UnreliableProxy.Fate;
import io.opentelemetry.api.trace.Span;
import io.opentelemetry.sdk.OpenTelemetrySdk;
import java.io.IOException;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInfo;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;

/** Each test has a flow and a topic of its own name, and a client that goes through a proxy. */
@ExtendWith(SharedServer.class)
@Timeout(120)
class JavaClientIT {
    record Order(BigDecimal total, long account) {}

    private final CompletableFuture<Task> begun = new CompletableFuture<>();
    private final CompletableFuture<Void> released = new CompletableFuture<>();
    private final TaskHandler waiting = task -> {
        begun.complete(task);
        released.join();
        return Map.of("attempt", task.attempt());
    };
    private Api api;
    private UnreliableProxy proxy;
    private SluiceClient client;
    private String name;

    @BeforeEach
    void connect(Api server, TestInfo test) throws IOException {
        api = server;
        name = "java-" + Integer.toHexString(test.getDisplayName().hashCode());
        api.publish(
                name,
                "type: external, topic: " + name
                        + ", input: = order, retry: { attempts: 1 }, catch: { no: { error: declined, next: z } }");
        proxy = new UnreliableProxy(api.url());
        client = SluiceClient.builder().url(proxy.url()).build();
    }

    @AfterEach
    void disconnect() {
        released.complete(null);
        client.close();
        proxy.close();
    }

    /** With one slot, and that taken, it has no poll to wait for when it is closed. */
    private Worker.Builder worker(TaskHandler handler) {
        return client.worker().handler(name, handler).concurrency(1);
    }

    private String start(Object order) {
        return client.start(NewInstance.of(name).variables(Map.of("order", order)))
                .id();
    }

    private String incidentOf(String id) {
        return api.eventually(
                        "/incidents?instance=" + id, list -> !list.path("items").isEmpty())
                .at("/items/0/message")
                .asText();
    }

    private List<String> historyOf(String id) {
        return Api.column(api.get("/instances/" + id + "/history").is(200), "type");
    }

    private static void until(Callable<Boolean> condition) {
        await().atMost(Duration.ofMinutes(1)).until(condition);
    }

    @Test
    void eachWayOfEndingReachesItsOwnInstance() {
        Map<String, TaskHandler> ways = Map.of(
                "declines",
                        task -> {
                            throw new BusinessError("declined");
                        },
                "throws",
                        task -> {
                            throw new IOException("The bank is away");
                        },
                "returns text", task -> "paid",
                "passes a limit", task -> Map.of("text", "x".repeat(60_000)),
                "passes the request's limit", task -> Map.of("text", "x".repeat(SharedServer.REQUEST_BYTES)),
                "doubles",
                        task -> {
                            Order order = task.variable("paid", Order.class);
                            return new Order(order.total().add(order.total()), order.account());
                        });
        Map<String, String> ids = new HashMap<>();
        Order paid = new Order(new BigDecimal("250.00"), 1234567890123456789L);
        ways.keySet()
                .forEach(way -> ids.put(
                        way,
                        client.start(NewInstance.of(name).variables(Map.of("order", way, "paid", paid)))
                                .id()));

        try (Worker worker = worker(task -> ways.get(task.input(String.class)).handle(task))
                .concurrency(6)
                .start()) {
            assertThat(api.completed(ids.get("doubles")).path("variables").toString())
                    .contains("\"total\":500.00", "\"account\":1234567890123456789");
            api.completed(ids.get("declines"));
            assertThat(historyOf(ids.get("declines"))).contains("error.caught");
            assertThat(incidentOf(ids.get("throws"))).contains("java.io.IOException: The bank is away");
            assertThat(incidentOf(ids.get("returns text"))).contains("a map, a record or null");
            assertThat(incidentOf(ids.get("passes a limit"))).contains("answer was refused", "VARIABLE_BYTES");
            assertThat(incidentOf(ids.get("passes the request's limit")))
                    .contains("answer was refused", "requestBytes");
        }
    }

    @Test
    void anAnswerOutlastsAServerThatIsAwayAndALostReceiptAndClosingWaitsForIt() {
        String first = start(1);
        Worker worker = worker(waiting).start();
        begun.join();
        String second = start(2);
        Queue<Fate> fates =
                new ConcurrentLinkedQueue<>(List.of(Fate.BAD_GATEWAY, Fate.OLD_NODE, Fate.FAULT, Fate.LOSE_ANSWER));
        proxy.fate = body -> Objects.requireNonNullElse(fates.poll(), Fate.PASS);

        Thread closing = Thread.ofPlatform().start(worker::close);
        until(() -> closing.getState() == Thread.State.WAITING);
        released.complete(null);
        worker.close();

        assertThat(fates).isEmpty();
        assertThat(historyOf(first)).contains("instance.finished").doesNotContain("attempt.failed");
        assertThat(api.get("/tasks?instance=" + second)
                        .is(200)
                        .at("/items/0/worker")
                        .isNull())
                .isTrue();
    }

    @Test
    void aLeaseRenewsItselfUntilTheTaskIsWithdrawnAndTheAnswerIsStillSent() {
        String id = start(1);
        Queue<String> requests = new ConcurrentLinkedQueue<>();
        proxy.fate = body -> requests.add(body) ? Fate.PASS : Fate.BAD_GATEWAY;
        Worker worker = worker(waiting).lease(Duration.ofSeconds(10)).start();
        Task task = begun.join();
        CompletableFuture<Void> told = new CompletableFuture<>();
        task.onCancel(() -> told.complete(null));

        // It is renewed with half of it or more to spare, which outlasts a stall of the machine.
        until(() -> requests.stream().anyMatch(body -> body.contains("extend")));
        assertThat(task.isCancelled()).isFalse();
        api.post("/instances/" + id + "/cancel", "").is(200);
        told.join();
        assertThat(task.isCancelled()).isTrue();
        released.complete(null);
        worker.close();

        assertThat(historyOf(id)).contains("attempt.late");
    }

    @Test
    void aHandlerIsToldWhenItsLeaseHasRunOutUnheardAndClosingGivesUpOnIt() {
        start(1);
        try (Worker worker = worker(waiting)
                .lease(Duration.ofSeconds(1))
                .grace(Duration.ZERO)
                .start()) {
            Task task = begun.join();
            proxy.fate = body -> Fate.BAD_GATEWAY;
            until(task::isCancelled);
        }
    }

    @Test
    void leasesAreRenewedWhileHandlersKeepEveryProcessorBusy() {
        int processors = Runtime.getRuntime().availableProcessors();
        IntStream.range(0, processors).forEach(this::start);
        api.eventually(
                "/tasks?limit=1000&flow=" + name, list -> list.path("items").size() == processors);
        proxy.fate = body -> {
            if (body.contains("extend")) {
                released.complete(null);
            }
            return Fate.PASS;
        };
        TaskHandler spinning = task -> {
            while (!released.isDone()) {
                Thread.onSpinWait();
            }
            return null;
        };
        try (Worker worker = worker(spinning)
                .concurrency(processors)
                .lease(Duration.ofSeconds(1))
                .grace(Duration.ZERO)
                .start()) {
            until(released::isDone);
        }
    }

    @Test
    void noTaskIsFetchedFromAServerThatCouldNotTakeItsAnswer() {
        Queue<String> requests = new ConcurrentLinkedQueue<>();
        proxy.fate = body -> requests.add(body) ? Fate.OLD_NODE : Fate.PASS;
        try (Worker worker = worker(waiting).start()) {
            until(() -> requests.size() >= 2);
        }
        assertThat(requests).containsOnly("{}");
    }

    @Test
    void aWorkerThatTheServerRefusesEndsWithTheReason() {
        try (Worker worker = worker(waiting).name("x".repeat(1_000)).start()) {
            assertThatThrownBy(worker::join)
                    .isInstanceOf(RequestException.class)
                    .hasMessageContaining("worker's name");
        }
    }

    @Test
    void anAttemptContinuesTheTraceOfTheStart() {
        String trace = "0af7651916cd43dd8448eb211c80319c";
        api.post(
                        "/flows/" + name + "/instances",
                        "{'variables': {'order': 1}}",
                        "traceparent",
                        "00-" + trace + "-b7ad6b7169203331-01")
                .is(201);
        CompletableFuture<String> seen = new CompletableFuture<>();
        TaskHandler handler = task -> {
            seen.complete(Span.current().getSpanContext().getTraceId());
            return waiting.handle(task);
        };
        try (OpenTelemetrySdk telemetry = OpenTelemetrySdk.builder().build();
                Worker worker = worker(handler)
                        .openTelemetry(telemetry)
                        .grace(Duration.ZERO)
                        .start()) {
            assertThat(seen.join()).isEqualTo(trace);
        }
    }

    @Test
    void aStartAndAnEventTakeEffectOnceThoughTheirAnswersAreLost() {
        api.publish(
                "java-events",
                "type: receive, event: java.paid, result: payment, catch: { late: { after: 1d, next: z }, told: {"
                        + " event: java.recall, interrupt: false, next: z } }");
        Set<String> seen = ConcurrentHashMap.newKeySet();
        proxy.fate = body -> seen.add(body) ? Fate.LOSE_ANSWER : Fate.PASS;

        Instance started = client.start(NewInstance.of("java-events").businessKey("o/1"));
        assertThat(api.get("/instances?flow=java-events").is(200).path("items")).hasSize(1);
        try (SluiceClient direct = SluiceClient.builder().url(api.url() + "/").build()) {
            until(() -> !direct.instance(started.id()).waits().isEmpty());
            assertThat(direct.instance(started.id())
                            .waits()
                            .getFirst()
                            .timers()
                            .getFirst()
                            .catchId())
                    .isEqualTo("late");
            assertThat(direct.send(Event.of("java.unknown").source("shop")).outcome())
                    .isEqualTo(Events.Outcome.UNWANTED);
            assertThat(direct.send(Event.of("java.recall").broadcast(true)).outcome())
                    .isEqualTo(Events.Outcome.BROADCAST);
            client.sendTo(started.id(), Event.of("java.paid").data(new BigDecimal("9.90")));
            api.completed(started.id());
            assertThat(direct.instance(started.id()).variables()).containsEntry("payment", new BigDecimal("9.90"));

            assertThatThrownBy(() -> direct.start(NewInstance.of("java/none")))
                    .isInstanceOfSatisfying(
                            RequestException.class,
                            refusal -> assertThat(refusal.code()).isEqualTo("not-found"));
            assertThatThrownBy(() -> direct.sendTo("..", Event.of("java.paid")))
                    .isInstanceOf(IllegalArgumentException.class);
        }
    }
}
