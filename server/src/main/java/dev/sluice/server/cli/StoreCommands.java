package dev.sluice.server.cli;

import dev.sluice.SluiceException;
import dev.sluice.internal.store.StoreSource;
import dev.sluice.mongodb.internal.MongoStoreProvider;
import dev.sluice.mongodb.internal.Sharding;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "store", synopsisSubcommandLabel = "COMMAND", description = "Work on a store, without a server.")
final class StoreCommands {
    @Command(
            description =
                    "Spread a MongoDB store, new or in use, over the shards of its cluster. It is safe to repeat.")
    void shard(
            @Option(
                            names = "--store",
                            required = true,
                            paramLabel = "URL",
                            description = "The store, through a mongos, with a user who is clusterManager.")
                    String url,
            @Option(
                            names = "--shards",
                            split = ",",
                            paramLabel = "NAME",
                            description = "The shards to use. All, by default.")
                    @Nullable
                    List<String> shards) {
        StoreSource source = new MongoStoreProvider()
                .sourceFor(url)
                .orElseThrow(() ->
                        new SluiceException(SluiceException.Code.BAD_REQUEST, "Only a MongoDB store can be sharded"));
        Sharding.State state = MongoStoreProvider.shard(source, Objects.requireNonNullElse(shards, List.of()));
        Terminal.say("The store is sharded over " + String.join(", ", state.shards()) + ".");
        Terminal.say(
                state.moving().isEmpty()
                        ? "All data is in its place."
                        : "The balancer has yet to move parts of "
                                + state.moving().size() + " collections. Run this again to see how far it is.");
    }
}
