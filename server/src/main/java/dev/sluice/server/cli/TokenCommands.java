package dev.sluice.server.cli;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.internal.flow.Reach;
import dev.sluice.internal.store.EngineRepository;
import dev.sluice.internal.store.StoreUrls;
import dev.sluice.server.access.CreateToken;
import dev.sluice.server.access.Role;
import dev.sluice.server.access.Tokens;
import dev.sluice.server.routes.TokenRoutes.CreatedToken;
import dev.sluice.server.wire.Wire;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "token", synopsisSubcommandLabel = "COMMAND", description = "Say who may use the server.")
final class TokenCommands {

    @Command(description = "Make a token, and print it this once. From the first on, every caller needs one.")
    void create(
            @Parameters(paramLabel = "NAME", description = "Whose it is. Changes are recorded under it.") String name,
            @Option(
                            names = "--role",
                            paramLabel = "ROLE",
                            required = true,
                            split = ",",
                            description = "assignee, viewer, worker, editor, operator or admin; may be repeated.")
                    List<Role> roles,
            @Option(
                            names = "--group",
                            paramLabel = "NAME",
                            description = "Makes it a candidate for that group's tasks; may be repeated.")
                    @Nullable
                    List<String> groups,
            @Option(
                            names = "--flow",
                            paramLabel = "PATTERN",
                            split = ",",
                            description = "Confines it to flows such as 'billing-*'; may be repeated.")
                    @Nullable
                    List<String> flows,
            @Option(
                            names = "--store",
                            paramLabel = "URL",
                            description =
                                    "Write to this store, not through a server: for the first token, or a lost one.")
                    @Nullable
                    String store,
            @Mixin Client client) {
        JsonNode created = store == null
                ? client.send(Call.post("tokens")
                        .field("name", name)
                        .field("roles", roles)
                        .field("groups", groups)
                        .field("flows", flows))
                : Wire.MAPPER.valueToTree(new CreatedToken(
                        name, createIn(store, new CreateToken(name, roles, groups, flows), client.author)));
        client.show(created, answer -> Terminal.say(answer.path("token").asText()));
    }

    @Command(description = "List the tokens.")
    void list(@Mixin Client client) {
        Listing.showAll(
                client,
                Call.get("tokens"),
                "tokens",
                new Table()
                        .column("NAME", "name")
                        .column("ROLES", token -> Table.listed(token.path("roles")))
                        .column("GROUPS", token -> Table.listed(token.path("groups")))
                        .column("FLOWS", token -> Table.listed(token.path("flows")))
                        .column("CREATED", "createdAt")
                        .column("BY", "createdBy"));
    }

    @Command(description = "Revoke a token, on every node.")
    void revoke(@Parameters(paramLabel = "NAME", description = "The token's name.") String name, @Mixin Client client) {
        client.show(Call.delete("tokens", name), answer -> Terminal.say("The token " + name + " is revoked."));
    }

    /** No engine is started, so no flow's work is done here. */
    private static String createIn(String url, CreateToken wanted, String author) {
        try (EngineRepository store = StoreUrls.resolve(url).open()) {
            store.ensureIndexes();
            return new Tokens(store, Tokens.Without.NOBODY).create(wanted, author, Reach.ALL);
        }
    }
}
