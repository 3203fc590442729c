package dev.sluice.internal.flow;

import dev.sluice.internal.expression.Value;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What a step does: one record for each {@code type} of the flow format. */
public sealed interface Action {
    /** The {@code type} as a flow file spells it. */
    default String type() {
        return getClass().getSimpleName().toLowerCase(Locale.ROOT);
    }

    /** An action with one way on. */
    sealed interface Sequential extends Action {
        String next();
    }

    /** An action that can fail and be tried again. */
    sealed interface Attempted extends Sequential {
        Retry retry();

        @Nullable
        String result();
    }

    record Task(
            String handler,
            @Nullable Value input,
            @Nullable String result,
            Retry retry,
            @Nullable Value timeLimit,
            boolean inline,
            String next)
            implements Attempted {}

    record External(
            @Nullable String topic,
            @Nullable Value input,
            @Nullable Value assignee,
            @Nullable String result,
            Retry retry,
            String next)
            implements Attempted {}

    /** {@code secretHeaders} maps a header's name to a secret's name; {@code headers} has the others. */
    record Http(
            Value method,
            Value url,
            @Nullable Value path,
            @Nullable Value query,
            Map<String, Value> headers,
            Map<String, String> secretHeaders,
            @Nullable Value body,
            @Nullable List<String> answerHeaders,
            @Nullable OAuth oauth,
            @Nullable String result,
            Retry retry,
            @Nullable Value timeLimit,
            String next)
            implements Attempted {}

    /** {@code clientSecret} is a secret's name, and {@code inBody} is {@code credentialsIn: body}. */
    record OAuth(
            Value tokenUrl,
            Value clientId,
            String clientSecret,
            @Nullable Value scope,
            @Nullable Value parameters,
            boolean inBody) {}

    record Set(Map<String, Value> set, List<String> unset, String next) implements Sequential {}

    record Choice(List<Case> cases, @Nullable String otherwise) implements Action {}

    record Case(Value when, @Nullable String name, String next) {}

    record Fork(List<String> branches, String join) implements Action {}

    record Join(boolean any, String next) implements Sequential {}

    record Timer(Timing timing, String next) implements Sequential {}

    /** {@code any} is {@code match: any}. */
    record Receive(EventWait event, boolean any, String next) implements Sequential {}

    record Emit(String event, @Nullable Value key, @Nullable Value data, String next) implements Sequential {}

    /** {@code itemName} is the field {@code as}. */
    record Call(
            String flow,
            @Nullable Value input,
            @Nullable Value businessKey,
            @Nullable Value output,
            @Nullable String result,
            @Nullable Value forEach,
            String itemName,
            int parallelism,
            String next)
            implements Sequential {}

    record End(boolean terminate, @Nullable String error) implements Action {}
}
