package dev.sluice.bench.sluice;

import dev.sluice.Flow;
import dev.sluice.Flows;
import dev.sluice.InFlight;
import dev.sluice.bench.harness.Contender;
import java.time.Duration;

/** Stops, re-times and migrates the flow timer. Its migration changes the time too. */
final class TimerControl implements Contender.Control {
    private static final String FLOW = "timer";

    private final Embedded node;
    private final Flows flows;
    private int days = 1;

    TimerControl(Embedded node) {
        this.node = node;
        this.flows = node.sluice.flows();
    }

    @Override
    public void stop() {
        flows.stop(FLOW);
    }

    @Override
    public long countStopped() {
        return flows.get(FLOW).state() == Flow.State.STOPPED ? node.unfinished(FLOW) : 0;
    }

    @Override
    public void resume() {
        flows.start(FLOW);
    }

    @Override
    public void retime() throws Exception {
        rollOut(InFlight.RETIME);
    }

    @Override
    public long countRetimed() {
        return node.sluice.instances().query().flow(FLOW).list().stream()
                .filter(instance -> Embedded.waitsFor(instance, Duration.ofDays(days)))
                .count();
    }

    @Override
    public void migrate() throws Exception {
        rollOut(InFlight.MIGRATE);
    }

    @Override
    public long countMigrated() {
        return node.sluice
                .instances()
                .query()
                .flow(FLOW)
                .version(flows.get(FLOW).version())
                .count();
    }

    private void rollOut(InFlight inFlight) throws Exception {
        days++;
        flows.publish(FlowTexts.timer(FLOW, days), inFlight);
        node.awaitRollout(FLOW);
    }
}
