package dev.sluice.server.wire;

import dev.sluice.BusinessError;
import dev.sluice.Exchange;
import dev.sluice.FetchedTask;
import dev.sluice.SluiceException;
import dev.sluice.TaskAnswer;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The request and the answer of a worker's exchange. */
public final class Exchanges {
    private Exchanges() {}

    public record ExchangeTasks(
            @Nullable List<Part<AnswerTask>> answers,
            @Nullable Part<ExtendLeases> extend,
            @Nullable Part<Requests.FetchTasks> fetch) {}

    /** With {@code error} a business error, with only a {@code message} a failed attempt, and else a completion. */
    public record AnswerTask(
            String id,
            String token,
            @Nullable Map<String, @Nullable Object> variables,
            @Nullable String message,
            @Nullable String error) {
        public TaskAnswer toAnswer() {
            if (variables != null && (message != null || error != null)) {
                throw new SluiceException(
                        SluiceException.Code.BAD_REQUEST,
                        "An answer completes with 'variables', or fails with 'message' or 'error', but not both");
            }
            if (error != null) {
                return new TaskAnswer.Raised(
                        id, token, new BusinessError(error, Objects.requireNonNullElse(message, error)));
            }
            return message != null
                    ? new TaskAnswer.Failed(id, token, message)
                    : new TaskAnswer.Completed(id, token, Requests.orEmpty(variables));
        }
    }

    public record ExtendLeases(List<Part<Exchange.Lease>> tasks, Duration lease) {}

    /** The status, and for a failure the code and detail, that a request about this task alone would have got. */
    public record TaskReceipt(
            String id,
            int status,
            @Nullable String code,
            @Nullable String detail) {}

    public record Exchanged(List<TaskReceipt> answers, List<TaskReceipt> extended, List<FetchedTask> items) {}
}
