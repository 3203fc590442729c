package dev.sluice.internal.warning;

import dev.sluice.internal.expression.Span;
import dev.sluice.internal.expression.Value;
import dev.sluice.internal.expression.Wording;
import dev.sluice.internal.flow.Action;
import dev.sluice.internal.flow.Catch;
import dev.sluice.internal.flow.FlowDefinition;
import dev.sluice.internal.flow.Step;
import dev.sluice.internal.flow.Timing;
import dev.sluice.internal.state.EndedChild;
import java.time.Duration;
import java.util.Comparator;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the catches of a step that can never fire. */
final class DeadCatches {

    private DeadCatches() {}

    /** {@code child} is the flow that the step calls, if that is known. {@code found} gets a catch's id, and why. */
    static void find(Step step, @Nullable FlowDefinition child, BiConsumer<String, String> found) {
        Optional<Duration> longestStay = Stream.concat(
                        step.action() instanceof Action.Timer timer ? Stream.of(timer.timing()) : Stream.empty(),
                        step.catches().stream()
                                .filter(each -> each.interrupt() && !each.inside())
                                .map(Catch::cause))
                .flatMap(cause -> firstFiring(cause).stream())
                .min(Comparator.naturalOrder());
        for (Catch candidate : step.catches()) {
            String reason =
                    candidate.cause() instanceof Catch.ErrorCode error ? neverRaised(error.code(), step, child) : null;
            if (longestStay.isPresent()
                    && firstFiring(candidate.cause())
                            .filter(due -> due.compareTo(longestStay.get()) > 0)
                            .isPresent()) {
                reason = "an earlier time always ends the step first";
            }
            if (reason != null) {
                found.accept(candidate.id(), "This catch can never fire: " + reason);
            }
        }
    }

    private static Optional<Duration> firstFiring(Catch.Cause cause) {
        if (!(cause instanceof Timing timing) || timing.at() != null) {
            return Optional.empty();
        }
        return Optional.ofNullable(timing.after() == null ? timing.every() : timing.after())
                .filter(Value::isLiteral)
                .map(literal -> Span.parseAny(literal.text()))
                .filter(span -> !span.working())
                .map(Span::toDuration);
    }

    private static @Nullable String neverRaised(String code, Step step, @Nullable FlowDefinition child) {
        if (code.equals(Catch.ErrorCode.ANY)) {
            return null;
        }

        if (child == null) {
            return step.action().whyNeverRaised(code);
        }
        // One that propagates passes on its handlers' errors, and the raise steps of its own children reach this far
        // too.
        boolean isRaised = code.equals(EndedChild.CANCELLED)
                || (step.action() instanceof Action.Call call && call.propagates())
                || child.steps().values().stream().anyMatch(each -> switch (each.action()) {
                    case Action.End end -> code.equals(end.error());
                    case Action.Raise raise -> code.equals(raise.error());
                    default ->
                        each.action() instanceof Action.Call inner
                                && !inner.flow().equals(child.key());
                });
        return isRaised ? null : "the flow that is called has no end with the error " + Wording.quote(code);
    }
}
