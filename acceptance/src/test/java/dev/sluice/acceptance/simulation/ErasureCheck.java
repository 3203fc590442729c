package dev.sluice.acceptance.simulation;

import dev.sluice.internal.state.InstanceBody;
import dev.sluice.internal.store.instance.InstanceRow;
import dev.sluice.internal.store.instance.InstanceTable;
import dev.sluice.internal.store.query.InstanceFilter;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;

/** An instance is erased only when its family is deleted, or when it is old enough and no ancestor of it is live. */
final class ErasureCheck {
    private final World world;
    private final Checker checker;
    private final Map<String, String> parents = new HashMap<>();
    private final Set<String> deleted = new HashSet<>();
    private final Set<String> erased = new HashSet<>();

    ErasureCheck(World world, Checker checker) {
        this.world = world;
        this.checker = checker;
    }

    void started(Snapshot instance) {
        InstanceBody.Parent parent = InstanceBody.of(instance.row()).parent();
        if (parent != null) {
            parents.put(instance.id(), parent.instanceId());
        }
    }

    void willBeDeleted(String id) {
        deleted.add(id);
    }

    void erased(Snapshot before) {
        String id = before.id();
        erased.add(id);
        if (before.row() == null || lineOf(id).anyMatch(deleted::contains)) {
            world.totals.count("instances deleted");
            return;
        }
        world.totals.count(
                parents.containsKey(id) ? "children that retention erased" : "instances that retention erased");
        Promise.RETENTION.require(
                isOld(before.row()) || erased.contains(parents.get(id)), "%s is erased too early", before.row());
        Promise.RETENTION.require(!hasLiveAncestor(id), "%s is erased while its family is under way", id);
    }

    void requireNoneOverdue() {
        for (InstanceRow row :
                world.store.searchInstances(InstanceTable.FINISHED, new InstanceFilter(), null, 10_000)) {
            Promise.RETENTION.require(hasLiveAncestor(row.id()), "%s outlasts its history", row);
            world.totals.count("children that retention spared");
        }
    }

    private boolean isOld(InstanceRow row) {
        return world.keepHistory != null && row.endedAt() + world.keepHistory.toMillis() < world.now();
    }

    private boolean hasLiveAncestor(String id) {
        return lineOf(id)
                .skip(1)
                .anyMatch(ancestor ->
                        checker.live().stream().anyMatch(live -> live.id().equals(ancestor)));
    }

    private Stream<String> lineOf(String id) {
        return Stream.iterate(id, Objects::nonNull, parents::get);
    }
}
