package dev.sluice.server.cli;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.server.wire.Wire;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options of a command that lists, and the fetching of its pages. */
final class Listing {
    private static final int LARGEST_PAGE = 1_000;

    @Option(names = "--limit", paramLabel = "N", order = 90, description = "Show at most this many (default: 50).")
    int limit = 50;

    @Option(names = "--all", order = 91, description = "Show all.")
    boolean all;

    @Option(names = "--cursor", paramLabel = "TEXT", order = 92, description = "Go on where an earlier list ended.")
    @Nullable
    String cursor;

    @Option(
            names = {"-q", "--quiet"},
            order = 93,
            description = "Print only the first column: the ids.")
    boolean quiet;

    static void showAll(Client client, Call call, String what, Table table) {
        Listing listing = new Listing();
        listing.all = true;
        listing.show(client, call, what, table);
    }

    static JsonNode fetchAll(Client client, Call call) {
        Listing listing = new Listing();
        listing.all = true;
        return listing.fetch(client, call).path("items");
    }

    void show(Client client, Call call, String what, Table table) {
        client.show(fetch(client, call), answer -> print(answer, what, table));
    }

    private JsonNode fetch(Client client, Call call) {
        ObjectNode list = Wire.MAPPER.createObjectNode();
        ArrayNode items = list.putArray("items");
        String next = cursor;
        do {
            int size = all ? LARGEST_PAGE : Math.min(LARGEST_PAGE, limit - items.size());
            JsonNode page = client.send(call.filter("limit", size).filter("cursor", next));
            page.path("items").forEach(items::add);
            next = page.path("next").textValue();
            if (page.has("scanned")) {
                list.set("scanned", page.get("scanned"));
            }
        } while (next != null && (all || items.size() < limit));
        return list.put("next", next);
    }

    private void print(JsonNode list, String what, Table table) {
        if (quiet) {
            table.printFirstColumn(list.path("items"));
        } else {
            table.print(list.path("items"), what);
        }
        if (list.path("scanned").asBoolean()) {
            Terminal.complain(
                    "This search read instances one by one. To spare that, give --flow, and name the variable in that"
                            + " flow's \"index\".");
        }
        if (list.hasNonNull("next")) {
            Terminal.complain("There are more: add --all, or go on with --cursor="
                    + list.path("next").asText());
        }
    }
}
