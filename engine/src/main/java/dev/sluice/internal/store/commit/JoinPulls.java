package dev.sluice.internal.store.commit;

import dev.sluice.internal.store.unit.BranchPull;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * All of one transaction's pulls on one join, so that a database can apply them as one update.
 *
 * @param arrived those of {@code branches} that arrived
 * @param time the latest of their times
 */
public record JoinPulls(String joinId, List<Integer> branches, List<Integer> arrived, long time) {
    /** In the order of the joins' ids. */
    public static List<JoinPulls> of(List<BranchPull> pulls) {
        Map<String, Map<Integer, BranchPull>> byJoin = new TreeMap<>();
        for (BranchPull pull : pulls) {
            byJoin.computeIfAbsent(pull.joinId(), id -> new LinkedHashMap<>()).putIfAbsent(pull.branch(), pull);
        }
        return byJoin.entrySet().stream()
                .map(join -> merge(join.getKey(), join.getValue().values()))
                .toList();
    }

    private static JoinPulls merge(String joinId, Collection<BranchPull> pulls) {
        return new JoinPulls(
                joinId,
                pulls.stream().map(BranchPull::branch).toList(),
                pulls.stream()
                        .filter(BranchPull::arrived)
                        .map(BranchPull::branch)
                        .toList(),
                pulls.stream().mapToLong(BranchPull::time).max().orElseThrow());
    }
}
