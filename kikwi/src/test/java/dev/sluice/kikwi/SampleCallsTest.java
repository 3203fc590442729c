package dev.sluice.kikwi;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.sluice.Incident;
import dev.sluice.Instance;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The sample files with call activities, run to what Kikwiflow's own tests assert. */
class SampleCallsTest extends OnBench {
    private static final String CHILD = "call-activity-child-process";
    private static final Map<String, Object> DOCUMENTS = Map.of("documents", List.of("a", "b", "c"), "owner", "o");

    /** Each child then waits for its retry. */
    private void holdChildren() {
        bench.on("childTaskHandler", throwing(new IllegalStateException("not yet")));
    }

    @Test
    void oneChildGetsTheVariablesAndGivesNoneBack() {
        load("call-activity-single-child-parent", CHILD);
        bench.on("childTaskHandler", task -> {
            task.set("fromChild", 1);
            return null;
        });
        String id = bench.start(DOCUMENTS);
        assertThat(bench.calls).containsExactly("childTaskHandler", "afterCallHandler");
        assertThat(bench.get(id).variables()).isEqualTo(DOCUMENTS);
        assertThat(bench.instances(CHILD)).singleElement().satisfies(child -> {
            assertThat(child.parentId()).isEqualTo(id);
            assertThat(child.variables()).containsAllEntriesOf(DOCUMENTS);
        });
    }

    @Test
    void aMissingChildFlowIsAnIncident() {
        load("call-activity-single-child-parent");
        assertThat(bench.where(bench.start(NONE))).isEqualTo("CALL_CHILD");
        assertThat(bench.incidents())
                .singleElement()
                .extracting(Incident::message)
                .asString()
                .contains(CHILD);
    }

    @ParameterizedTest
    @CsvSource({"call-activity-multi-child-parent, 3", "call-activity-sequential-parent, 1"})
    void eachItemGetsAChild(String sample, int atOnce) {
        load(sample, CHILD);
        holdChildren();
        String id = bench.start(DOCUMENTS);
        assertThat(bench.instances(CHILD)).hasSize(atOnce);
        bench.on("childTaskHandler", task -> null);
        bench.advance(HOUR);
        assertThat(bench.where(id)).isEqualTo("COMPLETED END_EVENT");
        assertThat(bench.calls).endsWith("afterCallHandler").containsOnlyOnce("afterCallHandler");
        assertThat(bench.instances(CHILD))
                .extracting(
                        child -> child.businessKey(),
                        child -> child.variables().get("document"),
                        child -> child.variables().get("owner"))
                .containsExactlyInAnyOrder(
                        tuple("parent#0", "a", "o"), tuple("parent#1", "b", "o"), tuple("parent#2", "c", "o"));
        assertThat(bench.where(bench.start(Map.of("documents", List.of())))).isEqualTo("COMPLETED END_EVENT");
        assertThat(bench.instances(CHILD)).hasSize(3);
    }

    @ParameterizedTest
    @CsvSource({"call-activity-timeout-parent, 3, 0", "call-activity-nested-timeout-parent, 1, 1"})
    void theTimeoutCancelsAllDescendants(String sample, int children, int middles) {
        load(sample, "call-activity-nested-middle-process", CHILD);
        holdChildren();
        String id = bench.start(DOCUMENTS);
        bench.advance(DAY);
        assertThat(bench.where(id)).isEqualTo("COMPLETED END_EVENT_TIMEOUT");
        assertThat(bench.instances(CHILD))
                .hasSize(children)
                .allMatch(child -> child.state() == Instance.State.CANCELLED);
        assertThat(bench.instances(bench.flowKey(1)))
                .hasSize(middles)
                .allMatch(middle -> middle.state() == Instance.State.CANCELLED);
        assertThat(bench.incidents()).isEmpty();
    }

    @Test
    void productsAreActivatedSideBySideOneOfThemOnARetry() {
        load("onboarding-ativacao-produtos-paralelo.kikwi", "product-activation-process.kikwi");
        bench.on(
                "criarProdutoTaskHandler",
                task -> task.attempt() == 1 && "pix".equals(task.variable("produto", String.class))
                        ? throwing(new IllegalStateException("down")).handle(task)
                        : null);
        List<String> products = List.of("conta", "cartao", "pix");
        String id = bench.start(Map.of("produtos", products));
        bench.advance(Duration.ofSeconds(5));
        products.forEach(product -> bench.message(product + "-efetivado"));
        assertThat(bench.where(id)).isEqualTo("COMPLETED END_EVENT_SUCCESS");
        assertThat(bench.instances("product-activation-process"))
                .hasSize(3)
                .allMatch(child -> child.state() == Instance.State.COMPLETED);
        assertThat(bench.incidents()).isEmpty();
    }
}
