package dev.sluice.internal.publish;

import dev.sluice.Grant;
import dev.sluice.InvalidFlowException;
import dev.sluice.Problem;
import dev.sluice.internal.decision.Facts;
import dev.sluice.internal.decision.Rejections;
import dev.sluice.internal.flow.Action;
import dev.sluice.internal.flow.FlowDefinition;
import dev.sluice.internal.state.GrantList;
import dev.sluice.internal.store.query.Read;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** The handlers, topics and throttles that a flow names. All are known at publish, so grants are checked then. */
final class SharedNames {
    private record Use(String path, Grant.Kind kind, String name) {}

    private SharedNames() {}

    static void requireGranted(Facts facts, FlowDefinition flow) {
        List<Use> uses = flow.steps().values().stream()
                .flatMap(step -> usesOf(flow.pathOf(step), step.action()))
                .toList();
        GrantList grants = uses.isEmpty() ? GrantList.EMPTY : GrantList.of(facts.get(new Read.One(GrantList.KEY)));
        List<Problem> problems = uses.stream()
                .filter(use -> !grants.allows(flow.key(), use.kind, use.name))
                .map(use -> new Problem(
                        use.path,
                        "The " + use.kind.name().toLowerCase(Locale.ROOT) + " " + Rejections.quote(use.name)
                                + " is granted only to other flows",
                        0))
                .toList();
        if (!problems.isEmpty()) {
            throw new InvalidFlowException(flow.key(), problems);
        }
    }

    private static Stream<Use> usesOf(String at, Action action) {
        Stream.Builder<Use> uses = Stream.builder();
        if (action instanceof Action.Task task) {
            uses.add(new Use(at + "/handler", Grant.Kind.HANDLER, task.handler()));
        }
        if (action instanceof Action.Asking asking && asking.topic() != null) {
            uses.add(new Use(at + "/topic", Grant.Kind.TOPIC, asking.topic()));
        }
        if (action instanceof Action.Attempted attempted && attempted.throttle() != null) {
            uses.add(new Use(at + "/throttle", Grant.Kind.THROTTLE, attempted.throttle()));
        }
        return uses.build();
    }
}
