package dev.sluice.acceptance.store;

import static org.assertj.core.api.Assertions.assertThat;

import com.mongodb.client.MongoClient;
import com.mongodb.client.MongoClients;
import dev.sluice.acceptance.PrivateServer;
import dev.sluice.mongodb.MongoStore;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import org.bson.BsonDocument;
import org.bson.BsonValue;
import org.junit.jupiter.api.Test;

/** Counts what each shard does for a step of the chain, in a store that is sharded and in one that is not. It is named for scripts/soak alone to find. */
class ShardWorkSoak {
    private static final int INSTANCES = Integer.getInteger("instances", 10_000);
    private static final String DOCUMENTS = "documents written";
    private static final String TRANSACTIONS = "transactions";

    /** Each is a sum of numbers in a server's status. */
    private static final Map<String, List<String>> MEASURES = new TreeMap<>(Map.of(
            DOCUMENTS,
            List.of("metrics.document.inserted", "metrics.document.updated", "metrics.document.deleted"),
            TRANSACTIONS,
            List.of("transactions.totalCommitted"),
            "index keys read",
            List.of("metrics.queryExecutor.scanned"),
            "requests",
            List.of("network.numRequests"),
            "bytes of journal",
            List.of("wiredTiger.log.log bytes written"),
            "microseconds of CPU",
            List.of("extra_info.user_time_us", "extra_info.system_time_us")));

    private record Run(Commits commits, Map<String, Map<String, Double>> perStepByShard) {
        double ofBusiestShard(String measure) {
            return perStepByShard.values().stream()
                    .mapToDouble(work -> work.get(measure))
                    .max()
                    .orElseThrow();
        }
    }

    @Test
    void twoShardsEachDoAboutHalfOfWhatOneDid() throws IOException {
        try (PrivateServer cluster = new PrivateServer("mongos");
                MongoClient root = MongoClients.create(PrivateServer.asRoot(cluster.url()))) {
            MongoStore.shard(root, "sharded");
            Run unsharded = measure("unsharded", cluster.url(), root);
            Run sharded = measure("sharded", cluster.url(), root);

            assertThat(sharded.commits().onOneShard())
                    .isGreaterThanOrEqualTo(19 * sharded.commits().onSeveral());
            assertThat(sharded.ofBusiestShard(DOCUMENTS)).isLessThan(0.55 * unsharded.ofBusiestShard(DOCUMENTS));
        }
    }

    private static Run measure(String name, String url, MongoClient root) {
        try (Chains chains = new Chains(PrivateServer.asRoot(url).replace("/sluice?", "/" + name + "?"))) {
            chains.run(INSTANCES / 4);
            Map<String, BsonDocument> before = statusByShard(root, url);
            Commits commitsBefore = Commits.of(root);
            long began = System.nanoTime();
            chains.run(INSTANCES);
            long millis = TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - began);
            Run run = new Run(Commits.of(root).since(commitsBefore), new TreeMap<>());
            statusByShard(root, url)
                    .forEach((shard, after) -> run.perStepByShard().put(shard, perStep(before.get(shard), after)));
            System.out.printf("%s: %d steps in %d ms, %s%n", name, INSTANCES * Chains.STEPS, millis, run.commits());
            run.perStepByShard()
                    .forEach((shard, work) -> work.forEach(
                            (measure, count) -> System.out.printf("  %-8s %10.4f %s a step%n", shard, count, measure)));
            return run;
        }
    }

    private static Map<String, Double> perStep(BsonDocument before, BsonDocument after) {
        Map<String, Double> work = new TreeMap<>();
        MEASURES.forEach((measure, paths) -> work.put(
                measure,
                paths.stream()
                                .mapToDouble(path -> numberAt(path, after) - numberAt(path, before))
                                .sum()
                        / INSTANCES
                        / Chains.STEPS));
        return work;
    }

    private static double numberAt(String path, BsonDocument status) {
        BsonValue value = status;
        for (String field : path.split("[.]", -1)) {
            value = value.asDocument().get(field);
        }
        return value.asNumber().doubleValue();
    }

    private static Map<String, BsonDocument> statusByShard(MongoClient root, String routerUrl) {
        Map<String, BsonDocument> byShard = new TreeMap<>();
        for (String name : MongoStore.shardingState(root, "sharded").shards()) {
            try (Shard shard = Shard.named(name, root, routerUrl)) {
                byShard.put(name, shard.status());
            }
        }
        return byShard;
    }
}
