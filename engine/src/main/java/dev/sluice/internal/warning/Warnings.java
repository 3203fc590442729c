package dev.sluice.internal.warning;

import dev.sluice.Warning;
import dev.sluice.internal.expression.IntervalSchedule;
import dev.sluice.internal.expression.Value;
import dev.sluice.internal.expression.Wording;
import dev.sluice.internal.expression.feel.syntax.Analysis;
import dev.sluice.internal.expression.feel.syntax.Syntax;
import dev.sluice.internal.flow.Action;
import dev.sluice.internal.flow.FlowDefinition;
import dev.sluice.internal.flow.Needs;
import dev.sluice.internal.flow.Step;
import dev.sluice.internal.flow.Trigger;
import dev.sluice.internal.format.FlowExpressions;
import dev.sluice.internal.http.AllowList;
import dev.sluice.internal.http.Urls;
import dev.sluice.internal.instance.Subscriptions;
import dev.sluice.internal.runtime.Node;
import dev.sluice.internal.state.GrantList;
import dev.sluice.internal.state.throttle.ThrottleState;
import java.net.URI;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The warnings of a publish or a dry run. */
public final class Warnings {
    private static final int MOST = 100;

    /** A URL, or the start of one, that has all of its host. */
    private static final Pattern WHOLE_HOST = Pattern.compile("(?i)https?://[^/?#]+(?=[/?#])");

    private final Node node;
    private final FlowDefinition flow;
    private final Map<String, Syntax> expressions;
    private final UnsetVariables unset;
    private final GrantList grants;
    private final Map<String, Optional<FlowDefinition>> called = new HashMap<>();
    private final List<Warning> found = new ArrayList<>();
    private @Nullable Set<String> handlers;

    private Warnings(Node node, FlowDefinition flow) {
        this.node = node;
        this.flow = flow;
        this.grants = GrantList.of(node.store.findDocument(GrantList.KEY));
        this.expressions = FlowExpressions.of(flow);
        this.unset = new UnsetVariables(flow, expressions);
    }

    public static List<Warning> of(Node node, FlowDefinition flow) {
        Warnings warnings = new Warnings(node, flow);
        flow.stepsAndSelf().forEach(warnings::check);
        flow.triggers().forEach(warnings::checkTrigger);
        warnings.expressions.forEach(
                (path, expression) -> expression.doubts().forEach(doubt -> warnings.add(path, doubt)));
        warnings.checkHearing();
        warnings.unset.find(node.store, warnings::add);
        return List.copyOf(warnings.found);
    }

    private void add(String path, String message) {
        if (found.size() < MOST) {
            found.add(new Warning(path, message));
        }
    }

    private void check(Step step) {
        String at = flow.pathOf(step);
        if (step.action() instanceof Action.Undo undo) {
            String of = undo.of() == null ? step.scope() : undo.of();
            if (flow.steps().values().stream()
                    .noneMatch(other -> other.undo() != null && (of == null || flow.isOrIsInside(other, of)))) {
                add(at, "This step has nothing to take back, as no step that it covers has an \"undo\"");
            }
        }
        step.action().tellNeeds(new Needs() {
            @Override
            public void handler(String field, String name) {
                checkHandler(at + field, name);
            }

            @Override
            public void flow(String field, String key) {
                if (!flow.reach().covers(key)) {
                    add(at + field, "This version can call only " + flow.reach() + ", the flows of its publisher");
                } else if (current(key).isEmpty()) {
                    add(at + field, "There is no flow " + Wording.quote(key) + " yet");
                }
            }

            @Override
            public void secret(String field, String name) {
                checkSecret(at + field, name);
            }

            @Override
            public void url(String field, Value url) {
                checkUrl(at + field, url);
            }

            @Override
            public void variable(String field, String name, String hint) {
                unset.noteUse(at + field, name, hint);
            }

            @Override
            public void doubt(String field, String message) {
                add(at + field, message);
            }
        });
        if (step.action() instanceof Action.Attempted attempted && attempted.throttle() != null) {
            checkThrottle(at + "/throttle", attempted.throttle());
        }
        FlowDefinition child =
                step.action() instanceof Action.Call call ? current(call.flow()).orElse(null) : null;
        DeadCatches.find(step, child, (id, message) -> add(at + "/catch/" + id, message));
    }

    private void checkTrigger(Trigger trigger) {
        if (trigger instanceof Trigger.OnSchedule timed
                && timed.schedule() instanceof IntervalSchedule schedule
                && schedule.every() == null
                && Objects.requireNonNull(schedule.at()) <= node.now()) {
            add("/triggers/" + trigger.id() + "/at", "This time has passed, so the trigger will start nothing new");
        }
    }

    private void checkHandler(String path, String handler) {
        if (handlers == null) {
            handlers = node.janitor.handlersOfRunningNodes();
        }
        if (!handlers.contains(handler)) {
            add(path, "No running node has the handler " + Wording.quote(handler) + ", so the step will wait for one");
        }
    }

    private Optional<FlowDefinition> current(String key) {
        if (!flow.reach().covers(key)) {
            return Optional.empty();
        }
        return key.equals(flow.key())
                ? Optional.of(flow)
                : called.computeIfAbsent(
                        key,
                        unseen ->
                                node.catalog.refresh(key).map(state -> node.catalog.definition(key, state.version())));
    }

    private void checkThrottle(String path, String name) {
        if (ThrottleState.of(name, node.store.findDocument(ThrottleState.keyOf(name)))
                        .setting()
                == null) {
            add(path, "No throttle " + Wording.quote(name) + " is set, so the step is not limited until it is");
        }
    }

    private void checkSecret(String path, String name) {
        if (!grants.allowanceOf(flow).hasSecret(name)) {
            add(path, "No secret named " + Wording.quote(name) + " is granted to this flow");
        } else if (!node.settings.secrets.containsKey(name)) {
            add(path, "This node has no secret named " + Wording.quote(name));
        }
    }

    private void checkUrl(String path, Value url) {
        Syntax expression = expressions.get(path);
        if (expression != null && Analysis.joinsUnencoded(expression.tree())) {
            add(
                    path,
                    "The URL joins in a variable unencoded, whose value could change what is called; use \"path\","
                            + " \"query\" or url encode()");
        }
        Matcher start =
                WHOLE_HOST.matcher(expression == null ? url.text() + "/" : Analysis.constantStart(expression.tree()));
        try {
            if (start.lookingAt() && !mayCall(Urls.parse(start.group()))) {
                add(
                        path,
                        "The host " + AllowList.addressOf(Urls.parse(start.group()))
                                + " is not on this node's allow-list");
            }
        } catch (IllegalArgumentException e) {
            add(path, "The request will not be valid: " + e.getMessage());
        }
    }

    private boolean mayCall(URI target) {
        return new AllowList(node.settings.allowedHosts).allows(target)
                && AllowList.isGranted(grants.allowanceOf(flow), target);
    }

    /** The flow that is looked over may have been published already. */
    private Optional<FlowDefinition> earlierVersion() {
        return node.catalog
                .refresh(flow.key())
                .map(state -> flow.checksum().equals(state.checksum()) ? state.version() - 1 : state.version())
                .filter(version -> version > 0)
                .map(version -> node.catalog.definition(flow.key(), version));
    }

    private void checkHearing() {
        boolean listens = flow.triggers().stream().anyMatch(Trigger.OnEvent.class::isInstance)
                || flow.stepsAndSelf()
                        .anyMatch(step -> !Subscriptions.waitsOf(step).isEmpty());
        boolean wasConfined = earlierVersion()
                .map(earlier -> earlier.reach().isConfined())
                .orElse(flow.reach().isConfined());
        if (wasConfined && !flow.reach().isConfined()) {
            add(
                    "",
                    "The last version was confined, and this one is not: it can use any secret that has no grant and call any flow, and the instances of all versions will hear every sender");
        } else if (listens && !wasConfined && flow.reach().isConfined()) {
            add(
                    "",
                    "The last version was not confined, and this one is: the instances of all versions will hear only senders that are confined to the flow or granted to it");
        } else if (listens && flow.reach().isConfined() && !grants.letsHearAny(flow.key())) {
            add(
                    "",
                    "As its publisher is confined, it hears only senders that are confined to it too. An admin can"
                            + " grant it others");
        }
    }
}
