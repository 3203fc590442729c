package dev.sluice.internal.step.http;

import dev.sluice.internal.decision.Bounds;
import dev.sluice.internal.expression.ExpressionException;
import dev.sluice.internal.expression.Scope;
import dev.sluice.internal.expression.Value;
import dev.sluice.internal.flow.Catch;
import dev.sluice.internal.flow.Needs;
import dev.sluice.internal.flow.Retry;
import dev.sluice.internal.format.document.Place;
import dev.sluice.internal.format.field.Fields;
import dev.sluice.internal.format.field.RetryReader;
import dev.sluice.internal.format.field.ThrottleReader;
import dev.sluice.internal.http.Outcomes;
import dev.sluice.internal.instance.Attempting;
import dev.sluice.internal.step.StepType;
import dev.sluice.internal.store.task.TaskKind;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Makes a request. {@code secretHeaders} maps a header's name to a secret's name; {@code headers} has the others. */
public record HttpStep(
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
        @Nullable String throttle,
        @Nullable Value timeLimit,
        String next)
        implements Attempting {
    private static final String SCHEMA = """
            {
              "description": "Calls a host on the allow-list.",
              "properties": {
                "method": {"type": "string", "description": "GET by default, or POST if there is a body."},
                "url": {"type": "string"},
                "path": {"type": ["array", "string"], "description": "Segments that are encoded and added to url: a list, or an expression that gives one.", "x-since": "0.2.0"},
                "query": {"type": ["object", "string"], "description": "Parameters that are encoded and added to url. A list repeats its name.", "x-since": "0.2.0"},
                "headers": {"type": "object", "description": "Headers by name.", "additionalProperties": {"$ref": "#/$defs/header"}},
                "body": {"description": "The body of the request, written as the header Content-Type says."},
                "answerHeaders": {"type": "array", "description": "Headers of the answer to copy to the result's headers.", "items": {"type": "string"}, "x-since": "0.2.0"},
                "oauth": {"$ref": "#/$defs/oauth", "x-since": "0.2.0"},
                "result": {"$ref": "#/$defs/name", "description": "The variable that receives the outcome."},
                "throttle": {"$ref": "#/$defs/name", "description": "A limit that all flows and nodes share, by its name.", "x-since": "0.2.0"},
                "retry": {"$ref": "#/$defs/retry"},
                "timeLimit": {"$ref": "#/$defs/duration", "description": "How long one attempt may take."},
                "next": {"$ref": "#/$defs/id", "description": "The step that follows."}
              },
              "required": ["url", "next"]
            }
            """;

    public static final StepType TYPE = new StepType(
            "http", SCHEMA, Catch.Kind.waitsAnd(Catch.Kind.ERROR, Catch.Kind.FAILED), HttpStep::read, List.of());

    private static final Pattern STATUS = Pattern.compile("http-([45]\\d\\d)");

    /** {@code clientSecret} is a secret's name, and {@code inBody} is {@code credentialsIn: body}. */
    public record OAuth(
            Value tokenUrl,
            Value clientId,
            String clientSecret,
            @Nullable Value scope,
            @Nullable Value parameters,
            boolean inBody) {}

    private static HttpStep read(Place step, Fields fields) {
        HttpReader http = new HttpReader(fields, step);
        return new HttpStep(
                http.method(),
                http.url(step.at("url")),
                http.path(),
                http.parameters(step.at("query")),
                http.headers(),
                http.secretHeaders(),
                fields.value(step.at("body")),
                http.answerHeaders(),
                http.oauth(),
                fields.result(step),
                RetryReader.read(step, fields),
                ThrottleReader.throttle(step, fields),
                fields.positiveDuration(step.at("timeLimit")),
                fields.next(step));
    }

    @Override
    public TaskKind kind() {
        return TaskKind.HANDLER;
    }

    @Override
    public Work work(Scope scope, Bounds bounds) throws ExpressionException {
        return new Work(
                null,
                bounds.value("request", HttpRequests.of(this, scope, bounds)),
                Attempting.millisOf(timeLimit, scope));
    }

    @Override
    public List<Object> workSource() {
        return HttpRequests.source(this);
    }

    @Override
    public boolean remembersDoubt() {
        return true;
    }

    @Override
    public void tellNeeds(Needs needs) {
        needs.url("/url", url);
        secretHeaders.forEach((header, secret) -> needs.secret("/headers/" + Place.escape(header) + "/secret", secret));
        if (oauth != null) {
            needs.url("/oauth/tokenUrl", oauth.tokenUrl());
            needs.secret("/oauth/clientSecret/secret", oauth.clientSecret());
        }
    }

    @Override
    public @Nullable String whyNeverRaised(String code) {
        Matcher status = STATUS.matcher(code);
        if (!status.matches()) {
            return "an http step raises only errors such as http-404, for the statuses 400 to 499";
        }
        return Outcomes.isRetried(Integer.parseInt(status.group(1)))
                ? "the status " + status.group(1)
                        + " is retried, and raises no error; a catch with \"failed: true\" takes over when the attempts are spent"
                : null;
    }
}
