package dev.sluice.server.cli;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.UpgradeState;
import dev.sluice.internal.api.UpgradeApi;
import dev.sluice.internal.decision.Rejections;
import dev.sluice.internal.store.EngineRepository;
import dev.sluice.internal.store.StoreSource;
import dev.sluice.internal.store.StoreUrls;
import dev.sluice.server.wire.Wire;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "upgrade",
        synopsisSubcommandLabel = "COMMAND",
        description = "See and finish the store's upgrade from an earlier release.")
final class UpgradeCommands {
    static final class Target {
        @Option(names = "--store", paramLabel = "URL", description = "Go to this store, not through a server.")
        @Nullable
        String store;

        void show(Client client, Call call, Function<EngineRepository, UpgradeState> direct) {
            client.show(
                    store == null ? client.send(call) : Wire.MAPPER.valueToTree(on(store, direct)),
                    UpgradeCommands::say);
        }
    }

    @Command(description = "Say whether nodes of an earlier release can still use the store.")
    void status(@Mixin Target target, @Mixin Client client) {
        target.show(
                client,
                Call.get("upgrade"),
                store -> UpgradeApi.withoutNode(store).state());
    }

    @Command(description = "Shut out nodes of earlier releases, and allow all that is new. It cannot be undone.")
    void finish(@Mixin Target target, @Mixin Client client) {
        target.show(client, Call.post("upgrade", "finish"), store -> {
            store.ensureIndexes();
            return UpgradeApi.withoutNode(store).finish();
        });
    }

    private static UpgradeState on(String url, Function<EngineRepository, UpgradeState> action) {
        StoreSource source = StoreUrls.resolve(url);
        if (!source.isMissing()) {
            try (EngineRepository store = source.open()) {
                if (store.exists()) {
                    return action.apply(store);
                }
            }
        }
        throw Rejections.notFound("There is no store of Sluice at that URL");
    }

    private static void say(JsonNode state) {
        String oldest = state.path("oldestRelease").asText();
        if (state.path("finished").asBoolean()) {
            Terminal.say("The upgrade is finished: the store needs Sluice " + oldest + " or later.");
            return;
        }
        Terminal.say("The upgrade to " + state.path("targetRelease").asText() + " is not finished: nodes of " + oldest
                + " can still use the store.");
        if (state.hasNonNull("earlierNodeWroteAt")) {
            Terminal.say("One last changed something at "
                    + state.path("earlierNodeWroteAt").asText() + ".");
        }
        Terminal.say("Once none is running, run: sluice upgrade finish");
    }
}
