package dev.sluice.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.util.RawValue;
import dev.sluice.BusinessError;
import dev.sluice.internal.decision.Rejections;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * How an attempt ended. It is written at once, so that a result without a JSON form fails only its own attempt.
 *
 * @param goesAlone it was in a request that was refused as a whole, and may have been the reason
 * @param faults how often the server has failed on it
 */
record Answer(Task task, String json, boolean isFailure, boolean goesAlone, int faults) {
    static Answer completed(Task task, @Nullable Object result) {
        String variables = text(Objects.requireNonNullElse(result, Map.of()));
        if (!variables.startsWith("{")) {
            throw new IllegalArgumentException("A handler returns a map, a record or null, but this one returned a "
                    + Objects.requireNonNull(result).getClass().getSimpleName());
        }
        return of(task, new RawValue(variables), null, null);
    }

    static Answer raised(Task task, BusinessError error) {
        return of(task, null, Rejections.brief(error.getMessage()), Objects.requireNonNullElse(error.code(), ""));
    }

    static Answer failed(Task task, String message) {
        return of(task, null, Rejections.brief(message), null);
    }

    Answer alone() {
        return new Answer(task, json, isFailure, true, faults);
    }

    Answer afterFault() {
        return new Answer(task, json, isFailure, goesAlone, faults + 1);
    }

    private static Answer of(Task task, @Nullable Object variables, @Nullable String message, @Nullable String error) {
        String json = text(new Wire.Answer(task.id(), task.fetched.token(), variables, message, error));
        return new Answer(task, json, variables == null && error == null, false, 0);
    }

    private static String text(Object value) {
        return new String(Wire.write(value), UTF_8);
    }
}
