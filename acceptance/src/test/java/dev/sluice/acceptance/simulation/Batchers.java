package dev.sluice.acceptance.simulation;

import dev.sluice.BatchOperation;
import dev.sluice.BatchRun;
import dev.sluice.Instance;
import dev.sluice.InstanceQuery;
import dev.sluice.Sluice;
import dev.sluice.VariableChange;
import dev.sluice.internal.store.instance.InstanceStatus;
import dev.sluice.internal.store.instance.InstanceTable;
import dev.sluice.internal.store.query.InstanceFilter;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Operators who start batches, try them out and stop them. */
final class Batchers {
    private final World world;
    private final Dice dice;
    private final Checker checker;
    private final List<String> flows;

    Batchers(World world, Checker checker, List<String> flows) {
        this.world = world;
        this.dice = world.dice;
        this.checker = checker;
        this.flows = flows;
    }

    void start(Sluice api) {
        Optional<Snapshot> example = checker.someInstance(dice);
        String flow =
                example.map(Snapshot::flow).filter(own -> dice.chance(0.8)).orElseGet(() -> dice.pick(flows));
        String step = example.filter(instance -> instance.flow().equals(flow))
                .map(instance -> dice.pick(instance.stays()).step())
                .orElseGet(() -> someStep(flow));
        BatchRun.Kind kind = example.filter(instance -> dice.chance(0.6))
                .flatMap(this::whatItNeeds)
                .orElseGet(() -> dice.pick(Stream.of(BatchRun.Kind.values())
                        .filter(each -> each != BatchRun.Kind.DELETE || !world.choosesIds)
                        .toList()));
        InstanceQuery query = api.instances().query().flow(flow);
        Predicate<Snapshot> filter = narrow(query, flow, step)
                .and(instance -> kind == BatchRun.Kind.DELETE || instance.isLive() != (kind == BatchRun.Kind.RESTART));
        BatchOperation operation = operationOf(kind, flow, step);
        checker.work.mayHaveDetours = true;
        if (dice.chance(0.15)) {
            BatchRun tried = api.actingAs(checker.batches.asking(flow, kind, none -> false))
                    .batches()
                    .preview(query, operation);
            world.totals.add("instances that a dry run counted", tried.total());
            return;
        }
        String id = api.actingAs(checker.batches.asking(flow, kind, filter))
                .batches()
                .start(query, operation)
                .id();
        Promise.ACKNOWLEDGED.require(checker.batches.storedIds().contains(id), "batch %s is not stored", id);
        if (dice.chance(0.15)) {
            checker.batches.stopped(api.batches().stop(id));
        }
    }

    void stop(Sluice api) {
        List<String> ids = checker.batches.storedIds();
        if (!ids.isEmpty()) {
            checker.batches.stopped(api.batches().stop(ids.getLast()));
        }
    }

    private Optional<BatchRun.Kind> whatItNeeds(Snapshot instance) {
        if (instance.stays().stream().anyMatch(stay -> stay.visit().incident != null)) {
            return Optional.of(BatchRun.Kind.RETRY);
        }
        return instance.is(InstanceStatus.PAUSED)
                ? Optional.of(BatchRun.Kind.RESUME)
                : world.store.searchInstances(InstanceTable.FINISHED, new InstanceFilter(), null, 1).stream()
                        .map(ended -> BatchRun.Kind.RESTART)
                        .findAny()
                        .filter(kind -> dice.chance(0.5));
    }

    /** Adds a condition, and gives the same in the checks' own terms. */
    private Predicate<Snapshot> narrow(InstanceQuery query, String flow, String step) {
        PublishedVersion version = checker.flow(flow).at(checker.flow(flow).version());
        return switch (dice.between(version.type(step).equals("end") ? 2 : 1, 6)) {
            case 1 -> {
                query.atStep(step);
                yield instance -> instance.tasks().stream()
                        .anyMatch(task -> step.equals(task.content().step()));
            }
            case 2 -> {
                query.where("urgent", "=", true);
                yield instance -> "true".equals(instance.row().variables().get("urgent"));
            }
            case 3 -> {
                query.where(FlowGenerator.COUNT, "!=", 1);
                yield instance -> !"1".equals(instance.row().variables().get(FlowGenerator.COUNT));
            }
            case 4 -> {
                query.state(Instance.State.ACTIVE);
                yield instance -> instance.is(InstanceStatus.ACTIVE);
            }
            default -> instance -> true;
        };
    }

    private BatchOperation operationOf(BatchRun.Kind kind, String flow, String step) {
        return switch (kind) {
            case MOVE -> new BatchOperation.Move(dice.oneOf(step, null), someStep(flow));
            case SKIP -> new BatchOperation.Skip(dice.oneOf(step, null));
            case RESTART -> new BatchOperation.Restart(dice.oneOf(step, null, null));
            case CANCEL -> new BatchOperation.Cancel(dice.chance(0.5));
            case PAUSE -> new BatchOperation.Pause();
            case RESUME -> new BatchOperation.Resume();
            case RETRY -> new BatchOperation.Retry();
            case SET -> new BatchOperation.SetVariables(VariableChange.of(Map.of("patience", "7s"), List.of()));
            case BatchRun.Kind.DELETE -> new BatchOperation.Delete();
        };
    }

    private String someStep(String flow) {
        return dice.pick(checker.flow(flow).at(checker.flow(flow).version()).ids());
    }
}
