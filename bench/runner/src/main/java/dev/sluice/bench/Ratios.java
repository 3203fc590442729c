package dev.sluice.bench;

import dev.sluice.bench.Ratio.Target;
import dev.sluice.bench.harness.EngineKind;
import dev.sluice.bench.harness.StoreKind;
import dev.sluice.bench.harness.Workload;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;

/** The ratios that a run's results allow, with the project's targets. */
final class Ratios {
    /** How much more an item may cost among many than among few, for the growth to count as linear. */
    private static final Target LINEAR = Target.atMost(1.5);

    private final List<Result> results;
    private final List<Ratio> ratios = new ArrayList<>();

    private Ratios(List<Result> results) {
        this.results = results;
    }

    static List<Ratio> of(List<Result> results) {
        Ratios found = new Ratios(results);
        results.stream().filter(result -> result.engine() == EngineKind.SLUICE).forEach(found::addFor);
        return found.ratios;
    }

    private void addFor(Result own) {
        switch (own.workload() + " " + own.measure()) {
            case "chain rate" -> {
                toFloor(own, 1, own.store() == StoreKind.SQLITE ? Target.atLeast(2) : Target.NONE);
                toFloor(
                        own,
                        64,
                        switch (own.store()) {
                            case SQLITE -> Target.atLeast(0.25);
                            case MONGODB -> Target.atLeast(0.4);
                            case POSTGRESQL -> Target.NONE;
                        });
                toBestPeer(own, 10);
            }
            case "latency p50", "latency p99" -> toBestPeer(own, 1.5);
            case "straight rate", "wait rate" -> toBestPeer(own, 5);
            case "events rate", "order rate" -> toBestPeer(own, 8);
            case "fanout rate", "control re-time", "control migrate" -> toBestPeer(own, 10);
            case "control stop" -> toBestPeer(own, 100);
            case "workers rate" -> {
                toChain(own, own.store() == StoreKind.POSTGRESQL ? Target.atLeast(0.4) : Target.NONE);
                toBestPeer(own, 0);
            }
            case "live-change stop", "live-change start", "live-change publish" -> toSmallest(own);
            case "live-change preview", "live-change re-time", "for-each run", "for-each scope" ->
                perItemToNextSmaller(own);
            case "live-change chain beside them", "idle-flows chain beside them" ->
                toOwn(own, "chain alone", own.size(), Target.atLeast(0.8));
            case "live-change chain during a rollout" ->
                toOwn(own, "chain beside them", own.size(), Target.atLeast(0.5));
            case "batch move" -> toOwn(own, "re-time", own.size(), Target.atLeast(0.5));
            case "batch chain during a batch" -> toOwn(own, "chain beside them", own.size(), Target.atLeast(0.5));
            case "rehearsal rehearse" -> toOwn(own, "run", own.size(), Target.atMost(1));
            case "steady last third" -> toOwn(own, "first third", 0, Target.atLeast(0.8));
            case "long-loop last tenth" -> toOwn(own, "second tenth", 0, LINEAR);
            case "two-nodes two nodes" -> toOwn(own, "one node", 0, Target.NONE);
            default -> {}
        }
    }

    private void toFloor(Result own, int group, Target target) {
        beside(own)
                .filter(other -> other.engine() == EngineKind.FLOOR && other.size() == group)
                .forEach(floor -> ratios.add(
                        Ratio.of(own, "rate to the floor at " + group, own.median() / floor.median(), target)));
    }

    private void toBestPeer(Result own, double times) {
        ToDoubleFunction<Result> lead =
                peer -> own.unit().equals("ms") ? peer.median() / own.median() : own.median() / peer.median();
        beside(own)
                .filter(other -> other.engine().isPeer() && other.measure().equals(own.measure()))
                .min(Comparator.comparingDouble(lead))
                .ifPresent(best -> ratios.add(Ratio.of(
                        own,
                        own.measure() + ": times as fast as " + best.engine(),
                        lead.applyAsDouble(best),
                        Target.atLeast(times))));
    }

    private void toChain(Result own, Target target) {
        results.stream()
                .filter(other -> other.workload() == Workload.CHAIN
                        && other.engine() == own.engine()
                        && other.store() == own.store()
                        && other.measure().equals(own.measure()))
                .forEach(chain ->
                        ratios.add(Ratio.of(own, "rate to that of chain", own.median() / chain.median(), target)));
    }

    private void toSmallest(Result own) {
        smaller(own)
                .min(Comparator.comparingInt(Result::size))
                .ifPresent(base -> ratios.add(Ratio.of(
                        own, own.label() + " to " + base.label(), own.median() / base.median(), Target.atMost(2))));
    }

    private void perItemToNextSmaller(Result own) {
        smaller(own)
                .max(Comparator.comparingInt(Result::size))
                .ifPresent(base -> ratios.add(Ratio.of(
                        own,
                        own.label() + " to " + base.label() + ", per item",
                        own.median() / own.size() / (base.median() / base.size()),
                        LINEAR)));
    }

    private void toOwn(Result own, String measure, int size, Target target) {
        beside(own)
                .filter(other -> other.measure().equals(measure) && other.size() == size)
                .forEach(base -> ratios.add(
                        Ratio.of(own, own.label() + " to " + base.measure(), own.median() / base.median(), target)));
    }

    private Stream<Result> smaller(Result own) {
        return beside(own).filter(other -> other.measure().equals(own.measure()) && other.size() < own.size());
    }

    private Stream<Result> beside(Result own) {
        return results.stream().filter(other -> other.workload() == own.workload() && other.store() == own.store());
    }
}
