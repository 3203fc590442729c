package dev.sluice.acceptance.behaviour;

import static dev.sluice.SluiceException.Code.BAD_REQUEST;
import static dev.sluice.acceptance.Rig.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.Instance;
import dev.sluice.InstanceQuery;
import dev.sluice.Page;
import dev.sluice.acceptance.OnEveryStore;
import dev.sluice.acceptance.Rig;
import dev.sluice.acceptance.TestStore;
import dev.sluice.internal.store.row.Document;
import dev.sluice.internal.store.row.Shelf;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

class VariableSearchTest {
    private static final String FLOW = """
        key: order
        start: pay
        steps:
          pay: {type: external, next: ship}
          ship: {type: external, next: done}
          done: {type: end}
        """;
    private static final String INDEXED = FLOW + "index: [v, order.total]\n";
    private static final String LONG = "x".repeat(40);
    private static final List<Object> NUMBERS = List.of(
            -1e30, -2, new BigDecimal("-0.5"), 0, new BigDecimal("2.50"), 10, Long.MAX_VALUE - 1, Long.MAX_VALUE);
    private static final List<Object> TEXTS =
            List.of("", "10", "2", "a", "a/b", LONG + "a", LONG + "b", "é", "\uffff", "😀");

    @OnEveryStore
    void anIndexFindsWhatAScanDoes(TestStore store) {
        try (Rig rig = new Rig(store)) {
            rig.publish(FLOW);
            Stream.of(NUMBERS, TEXTS, List.<Object>of(true, List.of(1)))
                    .flatMap(List::stream)
                    .forEach(value -> rig.start("order", Map.of("v", value)));
            rig.sluice()
                    .instances()
                    .cancel(orders(rig).where("v", "=", 10).list().getFirst().id());
            rig.start("order");

            assertEachComparison(rig, true);
            rig.publish(INDEXED);
            rig.settle();
            assertEachComparison(rig, false);

            assertThat(orders(rig).where("v", "=", 2.5).count()).isEqualTo(1);
            assertThat(orders(rig).where("v", "=", null).count()).isEqualTo(1);
            assertThat(orders(rig).where("v", "!=", true).count()).isEqualTo(20);
            assertThat(orders(rig).where("v.0", "=", 1).count()).isEqualTo(1);
            assertRefused(
                    BAD_REQUEST, "none of the operators", () -> orders(rig).where("v", "~", 1));
            assertRefused(
                    BAD_REQUEST, "needs a number or a text", () -> orders(rig).where("v", "<", true));
        }
    }

    @OnEveryStore
    void anIndexFollowsChangesAndGoesWithItsInstance(TestStore store) {
        try (Rig rig = new Rig(store)) {
            rig.publish(INDEXED);
            List<String> ids = IntStream.range(0, 5)
                    .mapToObj(n -> rig.start("order", Map.of("order", Map.of("total", 7), "v", n)))
                    .toList();
            rig.complete(ids.get(0), "pay", Map.of("order", Map.of("total", 8)));
            rig.complete(ids.get(1), "pay", Map.of());
            rig.sluice().instances().delete(ids.get(2));

            InstanceQuery sevens = orders(rig).where("order.total", "=", 7);
            Page<Instance> first = sevens.page(2, null);
            assertThat(first.items()).extracting(Instance::id).containsExactly(ids.get(4), ids.get(3));
            assertThat(sevens.page(2, first.next()).items())
                    .extracting(Instance::id)
                    .containsExactly(ids.get(1));
            assertThat(sevens.passed("pay").hasIncident(false).atStep("ship").list())
                    .extracting(Instance::id)
                    .containsExactly(ids.get(1));
            assertThat(orders(rig).where("v", ">", 0).where("v", "<", 4).count())
                    .isEqualTo(2);
            assertThat(entries(rig)).hasSize(8);

            rig.publish(FLOW);
            rig.settle();
            assertThat(entries(rig)).isEmpty();
            assertThat(orders(rig).passed("pay").passed("ship").count()).isZero();
        }
    }

    private static void assertEachComparison(Rig rig, boolean scans) {
        for (List<Object> inOrder : List.of(NUMBERS, TEXTS)) {
            for (int at = 0; at < inOrder.size(); at++) {
                int above = inOrder.size() - at - 1;
                Object value = inOrder.get(at);
                Map.of("=", 1, "<", at, "<=", at + 1, ">", above, ">=", above + 1)
                        .forEach((op, count) -> {
                            InstanceQuery search = orders(rig).where("v", op, value);
                            assertThat(search.count()).as("%s %s", op, value).isEqualTo((long) count);
                            assertThat(search.scans()).isEqualTo(scans);
                        });
            }
        }
    }

    private static InstanceQuery orders(Rig rig) {
        return rig.sluice().instances().query().flow("order");
    }

    private static List<Document> entries(Rig rig) {
        return rig.node().store.scanDocuments(Shelf.VARIABLE_INDEX, "", null, 100);
    }
}
