package dev.sluice.acceptance.behaviour;

import static dev.sluice.acceptance.Rig.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.NewInstance;
import dev.sluice.OutgoingEvent;
import dev.sluice.Sluice;
import dev.sluice.SluiceException.Code;
import dev.sluice.acceptance.OnEveryStore;
import dev.sluice.acceptance.Rig;
import dev.sluice.acceptance.TestDatabase;
import dev.sluice.acceptance.TestStore;
import dev.sluice.internal.store.EngineRepository;
import dev.sluice.internal.store.StoreSource;
import dev.sluice.internal.store.commit.Intercepted;
import dev.sluice.internal.store.commit.Intercepted.Point;
import dev.sluice.internal.store.row.StoreException;
import dev.sluice.internal.store.unit.UnitOfWork;
import java.lang.reflect.Proxy;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;

class RelayFaultTest {
    private static final String ASK =
            "key: ask\nstart: ask\nsteps: { ask: { type: external, next: done }, done: { type: end } }";

    private final List<OutgoingEvent> received = new CopyOnWriteArrayList<>();

    /** A store on which the commits that carry events for a sink pass the hook. */
    private static StoreSource hooked(TestDatabase database, Consumer<Point> hook) {
        return () -> {
            EngineRepository real = database.source().open();
            Intercepted intercepted = new Intercepted(real, hook);
            return (EngineRepository) Proxy.newProxyInstance(
                    EngineRepository.class.getClassLoader(),
                    new Class<?>[] {EngineRepository.class},
                    (proxy, method, arguments) -> {
                        if (method.getName().equals("commitPromptly") && arguments[0] instanceof List<?> group) {
                            List<UnitOfWork> units =
                                    group.stream().map(UnitOfWork.class::cast).toList();
                            if (units.stream().anyMatch(unit -> !unit.parcels().isEmpty())) {
                                return intercepted.commitWork(units);
                            }
                        }
                        return method.invoke(real, arguments);
                    });
        };
    }

    private List<String> instancesSeen() {
        return received.stream().map(OutgoingEvent::instanceId).toList();
    }

    @OnEveryStore(except = {TestStore.MEMORY, TestStore.SQLITE})
    void aCommitThatEndsAfterALaterOneIsNotPassedOver(TestStore store) {
        CompletableFuture<Void> reached = new CompletableFuture<>();
        CompletableFuture<Void> released = new CompletableFuture<>();
        try (Rig rig = new Rig(store).configure(builder -> builder.pollInterval(Duration.ofMillis(20)))) {
            rig.addNode(builder -> builder.sink("audit", received::addAll, "instance.started"));
            rig.publish(ASK);
            Sluice slow = rig.addNode(builder -> builder.store(hooked(rig.database, point -> {
                if (point == Point.WRITTEN && reached.complete(null)) {
                    released.join();
                }
            })));

            Rig.race(() -> slow.instances().start(NewInstance.of("ask").id("1")), () -> {
                try {
                    reached.join();
                    rig.sluice().instances().start(NewInstance.of("ask").id("2"));
                    Rig.await("the later commit's event", () -> !received.isEmpty());
                } finally {
                    released.complete(null);
                }
            });

            Rig.await("the earlier commit's event", () -> received.size() == 2);
            assertThat(instancesSeen()).containsExactly("2", "1");
        }
    }

    @OnEveryStore
    void whatIsRolledBackNeverArrivesAndARepeatHasTheSameId(TestStore store) {
        AtomicBoolean rollBack = new AtomicBoolean();
        try (Rig rig = new Rig(store).configure(builder -> builder.pollInterval(Duration.ofMillis(20)))) {
            rig.addNode(builder -> builder.store(hooked(rig.database, point -> {
                        if (point == Point.WRITTEN && rollBack.get()) {
                            throw new StoreException(StoreException.Kind.UNAVAILABLE, "cut off", null);
                        }
                    }))
                    .sink(
                            "audit",
                            events -> {
                                received.addAll(events);
                                throw new AssertionError("The relay dies after sending");
                            },
                            "instance.started"));
            rig.publish(ASK);
            rig.start(NewInstance.of("ask").id("kept"));
            rollBack.set(true);
            assertRefused(
                    Code.UNAVAILABLE,
                    "cut off",
                    () -> rig.start(NewInstance.of("ask").id("rolled-back")));
            Rig.await("the first sending", () -> !received.isEmpty());

            rig.restart();
            rig.clock.advance(Duration.ofMinutes(1));
            rig.addNode(builder -> builder.sink("audit", received::addAll, "instance.started"));
            Rig.await(
                    "the sink to have it all",
                    () -> rig.sluice().connectors().sinks().get("audit").pending() == 0);

            assertThat(received).hasSizeGreaterThan(1).containsOnly(received.getFirst());
            assertThat(instancesSeen()).containsOnly("kept");
        }
    }
}
