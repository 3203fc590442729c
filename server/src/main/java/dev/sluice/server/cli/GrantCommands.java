package dev.sluice.server.cli;

import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "grant",
        synopsisSubcommandLabel = "COMMAND",
        description = "Give what all flows share to some of them.")
final class GrantCommands {

    @Command(description = "List the grants.")
    void list(@Mixin Client client) {
        Listing.showAll(
                client,
                Call.get("grants"),
                "grants",
                new Table()
                        .column("KIND", "kind")
                        .column("NAME", "name")
                        .column("FLOWS", grant -> Table.listed(grant.path("flows"))));
    }

    @Command(description = "Give a secret, host, throttle, handler or topic to some flows, or let them hear a sender.")
    void set(
            @Mixin Granted granted,
            @Option(
                            names = "--flow",
                            paramLabel = "PATTERN",
                            required = true,
                            split = ",",
                            description = "Such as 'billing-*'; may be repeated.")
                    List<String> flows,
            @Mixin Client client) {
        client.show(
                Call.put("grants", granted.kind, granted.name).field("flows", flows),
                grant -> Terminal.say("The " + granted + " is granted to " + Table.listed(grant.path("flows")) + "."));
    }

    @Command(description = "Remove a grant.")
    void remove(@Mixin Granted granted, @Mixin Client client) {
        client.show(
                Call.delete("grants", granted.kind, granted.name),
                done -> Terminal.say("The " + granted + " has no grant."));
    }

    static final class Granted {
        @Parameters(
                index = "0",
                paramLabel = "KIND",
                description = "secret, host, throttle, handler, topic, sender, source or flow.")
        String kind = "";

        @Parameters(index = "1", paramLabel = "NAME", description = "It may have a * for any text.")
        String name = "";

        @Override
        public String toString() {
            return kind + " " + name;
        }
    }
}
