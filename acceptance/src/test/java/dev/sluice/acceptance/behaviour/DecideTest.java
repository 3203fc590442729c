package dev.sluice.acceptance.behaviour;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.sluice.FlowFile;
import dev.sluice.InFlight;
import dev.sluice.Incident;
import dev.sluice.Sluice;
import dev.sluice.SluiceException;
import dev.sluice.Warning;
import dev.sluice.acceptance.OnEveryStore;
import dev.sluice.acceptance.Rig;
import dev.sluice.acceptance.TestStore;
import dev.sluice.internal.json.Json;
import dev.sluice.internal.store.memory.MemoryStore;
import dev.sluice.internal.store.row.StoreFormat;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class DecideTest {
    private static final String ROUTING = """
            key: f
            metadata: { samples: [{ variables: { total: 1, customer: {} } }] }
            start: route
            steps:
              route:
                type: decide
                inputs: { amount: = total, tier: = customer.tier }
                rules:
                  - { name: Trusted, when: { amount: "> 1000", tier: '"gold"' }, then: { approver: none } }
                  - { when: { amount: "> 1000" }, then: { approver: manager, fee: = amount / 100 } }
                result: routing
                next: done
              done: { type: end }
            """;

    private static String order(Rig rig, Object total, String tier) {
        return rig.start("f", Map.of("total", total, "customer", Map.of("tier", tier)));
    }

    private static Map<String, Object> decision(Rig rig, String id) {
        return rig.history(id, "decision.made").getFirst().data();
    }

    @OnEveryStore
    void theResultIsKeptAndHistorySaysWhichRulesMatched(TestStore store) {
        try (Rig rig = new Rig(store)) {
            assertThat(rig.publish(ROUTING).warnings()).isEmpty();

            String gold = order(rig, 2000, "gold");
            String plain = order(rig, 2000, "plain");
            String small = order(rig, 5, "gold");
            rig.restart();

            assertThat(Json.write(rig.get(gold).variables().get("routing")))
                    .contains("\"approver\":\"none\"", "\"fee\":null");
            assertThat(rig.get(plain).variables()).containsEntry("routing", Map.of("approver", "manager", "fee", 20));
            assertThat(rig.get(small).variables()).containsEntry("routing", null);
            assertThat(decision(rig, gold)).isEqualTo(Map.of("rules", List.of(0), "names", List.of("Trusted")));
            assertThat(decision(rig, plain)).isEqualTo(Map.of("rules", List.of(1)));
            assertThat(decision(rig, small).get("rules")).isEqualTo(List.of());
        }
    }

    @OnEveryStore
    void aConflictOpensAnIncidentThatACorrectedTableResolves(TestStore store) {
        try (Rig rig = new Rig(store)) {
            assertThat(rig.publish(ROUTING.replace("result: routing", "hit: unique"))
                            .warnings())
                    .extracting(Warning::path)
                    .containsExactly("/steps/route/rules/1");
            String id = order(rig, 2000, "gold");
            Incident incident = rig.openIncidents(id).getFirst();
            assertThat(incident.message()).startsWith("The rules 1 (\"Trusted\"), 2 match");

            rig.publish(
                    ROUTING.replace(
                            "result: routing",
                            "hit: priority\n    priorities: [{ output: approver, values: [manager] }]"),
                    InFlight.MIGRATE);
            rig.settle();
            rig.openIncidents(id).forEach(open -> rig.sluice().incidents().retry(open.id()));
            rig.settle();

            assertThat(rig.get(id).variables())
                    .containsEntry("approver", "manager")
                    .containsEntry("fee", 20);
            assertThat(rig.history(id, "decision.made")).hasSize(1);
            assertThat(decision(rig, id)).containsEntry("rules", List.of(0, 1)).containsEntry("chosen", 1);
        }
    }

    @Test
    void publishingWarnsOfARuleThatCannotMatchAndOfTextWithoutItsQuotes() {
        try (Rig rig = new Rig(TestStore.MEMORY)) {
            List<Warning> warnings = rig.publish(ROUTING.replace("'\"gold\"'", "gold")
                            .replace(
                                    "    result:",
                                    "      - { when: { amount: \"[2000..3000]\" }, then: {} }\n    result:"))
                    .warnings();

            assertThat(warnings)
                    .extracting(Warning::path, warning -> warning.message().replaceAll(".*[:;] ", ""))
                    .containsExactly(
                            tuple("/steps/route/rules/2", "earlier rules take every input that it would"),
                            tuple("/steps/route/rules/0/when/tier", "text in a cell needs double quotes of its own"));
            assertThat(rig.openIncidents(order(rig, 2000, "gold")).getFirst().message())
                    .contains("no variable gold");
        }
    }

    @Test
    void aTableWaitsForTheUpgrade() {
        try (Sluice sluice =
                Sluice.builder().store(MemoryStore.at(StoreFormat.V0_1)).build()) {
            Rig.assertRefused(
                    SluiceException.Code.UPGRADE_UNFINISHED,
                    "/steps/route/type",
                    () -> sluice.flows().publish(FlowFile.of(ROUTING), InFlight.KEEP));
        }
    }
}
