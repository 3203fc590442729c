package dev.sluice.bench.sluice;

import dev.sluice.Instance;
import dev.sluice.Rollout;
import dev.sluice.Sluice;
import dev.sluice.SluiceBuilder;
import dev.sluice.Wait;
import dev.sluice.bench.harness.Contender;
import dev.sluice.bench.harness.Probe;
import dev.sluice.bench.harness.Timing;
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
    public long unfinished(String flow) {
        return sluice.instances()
                .query()
                .flow(flow)
                .state(Instance.State.ACTIVE)
                .count();
    }

    @Override
    public long completed(String flow) {
        return sluice.instances()
                .query()
                .flow(flow)
                .state(Instance.State.COMPLETED)
                .count();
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
