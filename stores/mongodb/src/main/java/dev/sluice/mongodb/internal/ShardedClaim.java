package dev.sluice.mongodb.internal;

import com.mongodb.client.model.Aggregates;
import com.mongodb.client.model.Projections;
import dev.sluice.internal.state.Partition;
import dev.sluice.internal.store.row.Skim;
import dev.sluice.internal.store.task.Claim;
import dev.sluice.internal.store.task.TaskRow;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;
import java.util.function.BiFunction;

/** A claim as one transaction on each shard that has some of the oldest tasks, so that none needs a commit in two phases. */
record ShardedClaim(Reads reads, Layout layout, Claim claim) {
    private static final Executor SIDE_BY_SIDE =
            task -> Thread.ofVirtual().name("sluice-claim").start(task);

    /** {@code claimAt} is given a home and that shard's share. It fails only if it has leased nothing that it knows of. */
    List<TaskRow> run(BiFunction<Integer, Claim, List<TaskRow>> claimAt) {
        Search due = MongoQueries.dueTasks(claim.table(), claim.queue(), claim.now())
                .then(Aggregates.limit(claim.limit()))
                .then(Aggregates.project(Projections.include(Fields.ID)));
        Map<String, Integer> places = new HashMap<>();
        Map<Integer, Integer> shares = new HashMap<>();
        for (String id : reads.poll(due, Skim.WHOLE, task -> task.text(Fields.ID))) {
            places.put(id, places.size());
            shares.merge(layout.homeOf(Partition.namedBy(id)), 1, Integer::sum);
        }
        List<TaskRow> claimed = gather(shares.entrySet().stream()
                .map(share -> CompletableFuture.supplyAsync(
                        () -> claimAt.apply(share.getKey(), upTo(share.getValue())), SIDE_BY_SIDE))
                .toList());
        claimed.sort(Comparator.comparing(task -> places.getOrDefault(task.id(), places.size())));
        return claimed;
    }

    private Claim upTo(int limit) {
        return new Claim(
                claim.table(), claim.flow(), claim.generation(), claim.queue(), claim.now(), limit, claim.lock());
    }

    /** One shard's failure must not leave the leases from another to expire. */
    private static List<TaskRow> gather(List<CompletableFuture<List<TaskRow>>> shares) {
        List<TaskRow> claimed = new ArrayList<>();
        RuntimeException failure = null;
        for (CompletableFuture<List<TaskRow>> share : shares) {
            try {
                claimed.addAll(share.join());
            } catch (CompletionException e) {
                failure = e.getCause() instanceof RuntimeException cause ? cause : e;
            }
        }
        if (failure != null && claimed.isEmpty()) {
            throw failure;
        }
        return claimed;
    }
}
