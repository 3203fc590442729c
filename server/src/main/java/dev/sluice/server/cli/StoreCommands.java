package dev.sluice.server.cli;

import dev.sluice.SluiceException;
import dev.sluice.internal.store.StoreSource;
import dev.sluice.mongodb.ShardingState;
import dev.sluice.mongodb.internal.MongoStoreProvider;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "store", synopsisSubcommandLabel = "COMMAND", description = "Work on a store, without a server.")
final class StoreCommands {
    private static final String STORE = "The store, through a mongos, with a user who is clusterManager.";

    @Command(
            description =
                    "Spread a MongoDB store, new or in use, over the shards of its cluster. It is safe to repeat.")
    void shard(
            @Option(names = "--store", required = true, paramLabel = "URL", description = STORE) String url,
            @Option(
                            names = "--shards",
                            split = ",",
                            paramLabel = "NAME",
                            description = "The shards to use. All, by default.")
                    @Nullable
                    List<String> shards) {
        say(MongoStoreProvider.shard(sourceOf(url), Objects.requireNonNullElse(shards, List.of())));
    }

    @Command(description = "Say which shards a MongoDB store is on, and whether its data is in its place.")
    void status(@Option(names = "--store", required = true, paramLabel = "URL", description = STORE) String url) {
        say(MongoStoreProvider.shardingState(sourceOf(url)));
    }

    private static StoreSource sourceOf(String url) {
        return new MongoStoreProvider()
                .sourceFor(url)
                .orElseThrow(() ->
                        new SluiceException(SluiceException.Code.BAD_REQUEST, "Only a MongoDB store can be sharded"));
    }

    private static void say(ShardingState state) {
        if (state.shards().isEmpty()) {
            Terminal.say("The store is not sharded.");
            return;
        }
        Terminal.say("The store is sharded over " + String.join(", ", state.shards()) + ".");
        Terminal.say(
                state.moving().isEmpty()
                        ? "All data is in its place."
                        : "The balancer has yet to move parts of "
                                + state.moving().size()
                                + " collections. To see how far it is, run: sluice store status");
    }
}
