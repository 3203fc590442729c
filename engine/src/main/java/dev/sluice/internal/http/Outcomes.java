package dev.sluice.internal.http;

import dev.sluice.Limits;
import dev.sluice.internal.decision.Assignment;
import dev.sluice.internal.decision.Outcome;
import dev.sluice.internal.expression.Wording;
import dev.sluice.internal.json.Json;
import dev.sluice.internal.state.HttpRequestSpec;
import dev.sluice.internal.store.instance.VariableDelta;
import java.io.IOException;
import java.net.ConnectException;
import java.net.NoRouteToHostException;
import java.net.UnknownHostException;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import javax.net.ssl.SSLHandshakeException;
import javax.net.ssl.SSLPeerUnverifiedException;
import org.apache.hc.core5.http.ConnectionClosedException;
import org.apache.hc.core5.http.NoHttpResponseException;
import org.apache.hc.core5.http.TruncatedChunkException;
import org.jspecify.annotations.Nullable;

/** Says what an answer, or the lack of one, means for the step. */
public final class Outcomes {
    private static final int SHOWN_OF_A_BODY = 500;

    /** A catch puts the body under {@code data} and {@code body}. */
    private static final int LEVELS_AROUND_A_BODY = 2;

    private final HttpRequestSpec spec;
    private final Assignment assignment;
    private final Secrets secrets;
    private final Limits limits;

    Outcomes(HttpRequestSpec spec, Assignment assignment, Secrets secrets, Limits limits) {
        this.spec = spec;
        this.assignment = assignment;
        this.secrets = secrets;
        this.limits = limits;
    }

    /** Whether the status is tried again, and so never raises an error. */
    public static boolean isRetried(int status) {
        return status == 408 || status == 429 || status >= 500;
    }

    Outcome of(Answer answer, Instant now) {
        int status = answer.status();
        if (status < 400) {
            return assignment.keepsResult() ? success(answer) : new Outcome.Success("null", VariableDelta.NONE);
        }
        AnswerBodies.Body body = bodyOfAnError(answer);
        String data = dataOf(answer, body);
        // An API that keeps idempotency keys answers so while it is still at work on an earlier attempt.
        boolean stillRunning = status == 409 && assignment.inDoubt();
        String message = answer.describe()
                + (stillRunning ? " while an earlier attempt may still be running" : "")
                + excerpt(body);
        if (!isRetried(status) && !stillRunning) {
            return new Outcome.Raised("http-" + status, message, VariableDelta.NONE, data);
        }
        // A gateway that gave up does not know what became of the request.
        return new Outcome.Failure(
                message, "http-" + status, data, answer.restMillis(now), status == 502 || status == 504);
    }

    Outcome of(AccessTokens.Denied denial, Instant now) {
        String message = secrets.hide(String.valueOf(denial.getMessage()));
        return isRetried(denial.answer.status())
                ? new Outcome.Failure(message, Outcome.Failure.CODE, null, denial.answer.restMillis(now), false)
                : new Outcome.Fatal(message);
    }

    Outcome of(IOException fault) {
        String beforeSending = switch (fault) {
            case UnknownHostException unknown -> "the host's name was not found";
            case ConnectException refused -> "the connection was refused";
            case NoRouteToHostException unreachable -> "the host cannot be reached";
            case SSLHandshakeException untrusted -> "no secure connection could be made: " + fault.getMessage();
            case SSLPeerUnverifiedException misnamed -> "no secure connection could be made: " + fault.getMessage();
            default -> null;
        };
        String reason = switch (fault) {
            case NoHttpResponseException silent -> "the connection was closed without an answer";
            case ConnectionClosedException cut -> "the answer was cut short";
            case TruncatedChunkException cut -> "the answer was cut short";
            default -> Objects.requireNonNullElse(fault.getMessage(), "the connection broke");
        };
        return new Outcome.Failure(
                "The request failed: " + secrets.hide(beforeSending == null ? reason : beforeSending),
                Outcome.Failure.CODE,
                null,
                0,
                beforeSending == null);
    }

    private Outcome success(Answer answer) {
        byte[] bytes = answer.bytes();
        if (bytes == null) {
            return past(answer, Limits.Name.HTTP_ANSWER_BYTES);
        }
        try {
            return Json.writeWithin(
                            fieldsOf(answer, AnswerBodies.read(answer, bytes, secrets)),
                            limits.get(Limits.Name.VARIABLE_BYTES))
                    .<Outcome>map(json -> new Outcome.Success(json, VariableDelta.NONE))
                    .orElseGet(() -> past(answer, Limits.Name.VARIABLE_BYTES));
        } catch (IllegalArgumentException e) {
            return new Outcome.Fatal(answer.describe() + " with a body that cannot be kept: "
                    + secrets.hide(String.valueOf(e.getMessage())));
        }
    }

    private Outcome past(Answer answer, Limits.Name limit) {
        return new Outcome.Fatal(answer.describe() + " with more than the limit " + limit + ", " + limits.get(limit));
    }

    /** The status says what happened, so a body that cannot be read or kept is left out. */
    private AnswerBodies.Body bodyOfAnError(Answer answer) {
        byte[] bytes = answer.bytes();
        try {
            AnswerBodies.Body body = bytes == null ? AnswerBodies.Body.NONE : AnswerBodies.read(answer, bytes, secrets);
            return Json.writeWithin(body.value(), limits.get(Limits.Name.VARIABLE_BYTES) / 2)
                    .filter(json -> Json.depth(json) + LEVELS_AROUND_A_BODY <= limits.get(Limits.Name.NESTING_LEVELS))
                    .map(json -> body)
                    .orElse(AnswerBodies.Body.NONE);
        } catch (IllegalArgumentException unreadable) {
            return AnswerBodies.Body.NONE;
        }
    }

    private String dataOf(Answer answer, AnswerBodies.Body body) {
        return Json.write(fieldsOf(answer, body));
    }

    private Map<String, @Nullable Object> fieldsOf(Answer answer, AnswerBodies.Body body) {
        Map<String, @Nullable Object> fields = new LinkedHashMap<>();
        fields.put("status", answer.status());
        fields.put("body", body.value());
        if (body.isBase64()) {
            fields.put("encoding", "base64");
        }
        if (spec.answerHeaders() != null) {
            Map<String, String> headers = new LinkedHashMap<>();
            for (String name : spec.answerHeaders()) {
                Optional.ofNullable(answer.header(name)).ifPresent(value -> headers.put(name, secrets.hide(value)));
            }
            fields.put("headers", headers);
        }
        return fields;
    }

    private static String excerpt(AnswerBodies.Body body) {
        Object value = body.value();
        return value == null || body.isBase64()
                ? ""
                : ": "
                        + Wording.shorten(
                                value instanceof String text ? text.strip() : Json.write(value), SHOWN_OF_A_BODY);
    }
}
