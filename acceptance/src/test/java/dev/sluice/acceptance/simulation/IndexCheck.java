package dev.sluice.acceptance.simulation;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.InstanceQuery;
import dev.sluice.Sluice;
import dev.sluice.internal.json.Json;
import dev.sluice.internal.store.instance.InstanceTable;
import dev.sluice.internal.store.query.InstanceFilter;
import dev.sluice.internal.store.row.Shelf;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** At rest, a search by an indexed variable needs no scan and finds what a scan would, and no entry is left over. */
final class IndexCheck {
    private static final List<String> VARIABLES = List.of("urgent", FlowGenerator.COUNT, WorkCheck.NOTE);

    private IndexCheck() {}

    /** Each version may index others. */
    static void addField(ObjectNode flow, Dice ofFlow, Dice ofVersion) {
        if (ofFlow.chance(0.3)) {
            VARIABLES.stream().filter(name -> ofVersion.chance(0.6)).forEach(flow.withArrayProperty("index")::add);
        }
    }

    static void check(World world, Checker checker, Sluice api) {
        long entries = 0;
        for (PublishedFlow flow : checker.flows()) {
            for (JsonNode name : flow.content(flow.version()).path("index")) {
                entries += check(world, api, flow.key, name.asText());
            }
        }
        int stored = world.store
                .scanDocuments(Shelf.VARIABLE_INDEX, "", null, 100_000)
                .size();
        Promise.INDEXES.require(stored == entries, "there are %s entries for %s values", stored, entries);
        world.totals.add("entries of indexes", entries);
    }

    private static long check(World world, Sluice api, String flow, String variable) {
        InstanceFilter filter = new InstanceFilter();
        filter.flow = flow;
        Map<String, Long> counts = Stream.of(InstanceTable.values())
                .flatMap(table -> world.store.searchInstances(table, filter, null, 10_000).stream())
                .map(row -> row.variables().getOrDefault(variable, "null"))
                .filter(json -> !json.equals("null"))
                .collect(Collectors.groupingBy(json -> json, TreeMap::new, Collectors.counting()));
        counts.forEach((json, count) -> {
            InstanceQuery search = api.instances().query().flow(flow).where(variable, "=", Json.parse(json));
            Promise.INDEXES.require(
                    !search.scans() && search.count() == count, "%s of %s have %s = %s", count, flow, variable, json);
        });
        return counts.values().stream().mapToLong(Long::longValue).sum();
    }
}
