package dev.sluice.internal.publish;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.internal.decision.Facts;
import dev.sluice.internal.expression.CronSchedule;
import dev.sluice.internal.flow.Action;
import dev.sluice.internal.flow.Catch;
import dev.sluice.internal.flow.FlowDefinition;
import dev.sluice.internal.flow.Step;
import dev.sluice.internal.flow.Timing;
import dev.sluice.internal.flow.Trigger;
import dev.sluice.internal.format.FlowExpressions;
import dev.sluice.internal.format.FlowReader;
import dev.sluice.internal.instance.Waiting;
import dev.sluice.internal.json.Json;
import dev.sluice.internal.store.row.StoreFormat;
import dev.sluice.internal.store.task.TaskKind;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/** Keeps a flow out of the store while a node that would misread it may be running. */
public final class FlowFeatures {
    /** Something in a flow that earlier formats lack. {@code what} begins a sentence. */
    private record Use(StoreFormat needs, String what) {}

    private FlowFeatures() {}

    public static void require(Facts facts, FlowDefinition flow) {
        if (!facts.mayStore(StoreFormat.NEWEST)) {
            requireFields(facts, flow.key(), () -> Json.read(flow.content(), JsonNode.class));
            forms(flow).forEach(use -> require(facts, flow.key(), use));
        }
    }

    /** For a draft. A field is new if the flow schema gives it an {@code x-since}. */
    public static void requireFields(Facts facts, String key, Supplier<JsonNode> flow) {
        if (!facts.mayStore(StoreFormat.NEWEST)) {
            FlowReader.laterFields(flow.get())
                    .forEach((path, release) ->
                            require(facts, key, new Use(StoreFormat.ofRelease(release), "The field " + path)));
        }
    }

    /** What is new within the fields that were always there: values, and forms of expressions and schedules. */
    private static List<Use> forms(FlowDefinition flow) {
        List<Use> uses = new ArrayList<>();
        FlowExpressions.of(flow).forEach((path, expression) -> {
            if (expression.newForm() != null) {
                uses.add(new Use(
                        StoreFormat.V0_2, "The expression at " + path + ", which has " + expression.newForm() + ","));
            }
        });
        for (Step step : flow.steps().values()) {
            String at = flow.pathOf(step);
            for (Catch each : step.catches()) {
                if (each.cause() instanceof Catch.ErrorCode error && error.result() != null) {
                    uses.add(new Use(StoreFormat.V0_2, "The field " + at + "/catch/" + each.id() + "/result"));
                } else if (isNewAt(step, each)) {
                    uses.add(new Use(StoreFormat.V0_2, "The catch " + at + "/catch/" + each.id()));
                }
            }
            if (step.action() instanceof Action.FreeJoin
                    || (step.action() instanceof Action.Fork fork && fork.join() == null)) {
                uses.add(new Use(
                        StoreFormat.V0_2, "The " + step.type() + " at " + at + ", which is not one of a pair,"));
            }
        }
        for (Trigger trigger : flow.triggers()) {
            if (trigger instanceof Trigger.OnSchedule timed
                    && timed.schedule() instanceof CronSchedule schedule
                    && schedule.usesNewForm()) {
                uses.add(new Use(StoreFormat.V0_2, "The form of cron schedule of trigger " + trigger.id()));
            }
        }
        return uses;
    }

    private static boolean isNewAt(Step step, Catch each) {
        boolean isHandlers = step.action() instanceof Waiting wait && wait.kind() == TaskKind.HANDLER;
        return switch (each.cause()) {
            case Catch.ErrorCode error -> !each.interrupt();
            case Timing timing -> isHandlers && each.interrupt();
            default -> isHandlers;
        };
    }

    private static void require(Facts facts, String key, Use use) {
        facts.requireFormat(use.needs(), use.what() + " in flow " + key);
    }
}
