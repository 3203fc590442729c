package dev.sluice.internal.store.commit;

import dev.sluice.internal.store.row.Shelf;
import dev.sluice.internal.store.unit.Guard;
import dev.sluice.internal.store.unit.RowWrites;
import dev.sluice.internal.store.unit.UnitOfWork;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Splits a group into runs of units that cannot affect each other's guards, keeping the order of those that can. */
final class Waves {
    private record InstanceKey(String id) {}

    private record BranchEndsKey(String instanceId) {}

    private Waves() {}

    /** Each wave lists positions in {@code group}. */
    static List<List<Integer>> of(List<UnitOfWork> group) {
        List<List<Integer>> waves = new ArrayList<>();
        Map<Object, Integer> firstFreeWave = new HashMap<>();
        for (int position = 0; position < group.size(); position++) {
            UnitOfWork unit = group.get(position);
            List<Object> touched = touchedBy(unit);
            // A unit comes after an earlier publish or stop of its flow, and before or with a later one.
            int wave = firstFreeWave.getOrDefault(Shelf.FLOW_STATES.key(unit.flow()), 0);
            for (Object key : touched) {
                wave = Math.max(wave, firstFreeWave.getOrDefault(key, 0));
            }
            if (unit.instance() != null) {
                wave = placeAmongItsInstance(unit, unit.instance().id(), wave, firstFreeWave);
            }
            for (Object key : touched) {
                firstFreeWave.put(key, wave + 1);
            }
            if (wave == waves.size()) {
                waves.add(new ArrayList<>());
            }
            waves.get(wave).add(position);
        }
        return waves;
    }

    /** The ends of an instance's branches may share a wave. Any other unit has the instance to itself. */
    private static int placeAmongItsInstance(
            UnitOfWork unit, String id, int earliest, Map<Object, Integer> firstFreeWave) {
        int wave = Math.max(earliest, firstFreeWave.getOrDefault(new InstanceKey(id), 0));
        if (unit.onlyEndsABranch()) {
            firstFreeWave.merge(new BranchEndsKey(id), wave + 1, Math::max);
        } else {
            wave = Math.max(wave, firstFreeWave.getOrDefault(new BranchEndsKey(id), 0));
            firstFreeWave.put(new InstanceKey(id), wave + 1);
        }
        return wave;
    }

    private static List<Object> touchedBy(UnitOfWork unit) {
        RowWrites rows = unit.rows();
        List<Object> keys = new ArrayList<>(rows.deletedTasks());
        if (unit.onlyEndsABranch()) {
            unit.guards().stream()
                    .filter(Guard.Task.class::isInstance)
                    .forEach(guard -> keys.add(((Guard.Task) guard).id()));
        }
        rows.updatedTasks().forEach(update -> keys.add(update.id()));
        rows.putDocuments().forEach(document -> keys.add(document.key()));
        keys.addAll(rows.deletedDocuments());
        return keys;
    }
}
