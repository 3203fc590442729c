package dev.sluice.bench.sluice;

import dev.sluice.BusinessError;
import dev.sluice.Event;
import dev.sluice.Instance;
import dev.sluice.NewInstance;
import dev.sluice.Rollout;
import dev.sluice.Sluice;
import dev.sluice.SluiceBuilder;
import dev.sluice.TaskContext;
import dev.sluice.Wait;
import dev.sluice.bench.harness.Contender;
import dev.sluice.bench.harness.Orders;
import dev.sluice.bench.harness.Probe;
import dev.sluice.bench.harness.Timing;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ThreadLocalRandom;

/** One or more nodes in this JVM, which take turns at being called. */
final class Embedded implements Contender, AutoCloseable {
    final Sluice sluice;
    private final SluiceBuilder builder;
    private final List<Sluice> nodes = new CopyOnWriteArrayList<>();

    Embedded(SluiceBuilder builder) {
        this.builder = builder.handler("step", task -> {
                    Probe.step();
                    return null;
                })
                .handler("last", task -> {
                    Probe.lastStep(task.instanceId());
                    return null;
                });
        sluice = builder.start();
        nodes.add(sluice);
        sluice.flows()
                .load(List.of(
                        FlowTexts.chain(),
                        FlowTexts.straight(),
                        FlowTexts.fanout(),
                        FlowTexts.WAIT,
                        FlowTexts.timer("timer", 1)));
    }

    /** One that also has the flows events and order, and their handlers. */
    static Embedded forComparison(SluiceBuilder builder) throws IOException {
        builder.handler("closed", task -> {
            Probe.closed(task.businessKey(), task.variable("closed", String.class));
            return null;
        });
        Orders.HANDLERS.forEach(handler -> builder.handler(handler, task -> {
            Orders.count(handler, task.instanceId());
            return handler.equals("charge") ? charge(task) : null;
        }));
        Embedded node = new Embedded(builder);
        node.sluice.flows().load(List.of(FlowTexts.EVENTS, FlowTexts.order()));
        return node;
    }

    private static String charge(TaskContext task) {
        record Charge(int amount) {}
        if (Orders.isDeclined(Objects.requireNonNull(task.input(Charge.class)).amount())) {
            throw new BusinessError("declined");
        }
        return task.idempotencyKey();
    }

    void addNode() {
        nodes.add(builder.start());
    }

    void removeNode() {
        nodes.removeLast().close();
    }

    @Override
    public String start(String flow) {
        return nodes.get(ThreadLocalRandom.current().nextInt(nodes.size()))
                .instances()
                .start(flow, Map.of())
                .id();
    }

    /** The answer to a start names the task, but it is looked up, as the other engines must. */
    @Override
    public void startAndComplete() {
        sluice.tasks()
                .complete(
                        sluice.tasks()
                                .query()
                                .instance(start("wait"))
                                .list()
                                .getFirst()
                                .id(),
                        Map.of());
    }

    @Override
    public void openAndClose(String key) {
        sluice.events().send(Event.of("opened").key(key));
        sluice.events().send(Event.of("closed").key(key).data(key));
    }

    @Override
    public void order(String key, int total) {
        sluice.instances()
                .start(NewInstance.of("order")
                        .businessKey(key)
                        .variables(Map.of("total", total, "parcels", Orders.PARCELS)));
    }

    @Override
    public long abandonedOrders() {
        return count("order", Instance.State.FAILED);
    }

    @Override
    public long unfinished(String flow) {
        return count(flow, Instance.State.ACTIVE);
    }

    @Override
    public long completed(String flow) {
        return count(flow, Instance.State.COMPLETED) + (flow.equals("order") ? abandonedOrders() : 0);
    }

    private long count(String flow, Instance.State state) {
        return sluice.instances().query().flow(flow).state(state).count();
    }

    @Override
    public boolean isCompleted(String id) {
        return sluice.instances().get(id).state() == Instance.State.COMPLETED;
    }

    @Override
    public Control control() {
        return new TimerControl(this);
    }

    Rollout rollout(String flow) {
        return Objects.requireNonNull(sluice.flows().get(flow).rollout());
    }

    void awaitRollout(String flow) throws Exception {
        Timing.await("the rollout", () -> rollout(flow).state() == Rollout.State.DONE);
    }

    /** Whether the instance has a timer that is due this long after its wait began. */
    static boolean waitsFor(Instance instance, Duration duration) {
        Wait wait = instance.waits().getFirst();
        return wait.timers().stream()
                .anyMatch(timer -> timer.dueAt().equals(wait.since().plus(duration)));
    }

    @Override
    public void close() {
        nodes.forEach(Sluice::close);
    }
}
