package dev.sluice.internal.step.http;

import dev.sluice.Limits;
import dev.sluice.internal.decision.Bounds;
import dev.sluice.internal.expression.Evaluate;
import dev.sluice.internal.expression.ExpressionException;
import dev.sluice.internal.expression.Scope;
import dev.sluice.internal.expression.UrlParts;
import dev.sluice.internal.expression.Value;
import dev.sluice.internal.instance.Attempting;
import dev.sluice.internal.json.Json;
import dev.sluice.internal.state.HttpRequestSpec;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Evaluates what an {@code http} step is to send. */
public final class HttpRequests {
    private HttpRequests() {}

    static HttpRequestSpec of(HttpStep http, Scope scope, Bounds bounds) throws ExpressionException {
        String url = UrlParts.join(
                Evaluate.text(http.url(), scope),
                http.path() == null ? "" : UrlParts.path(http.path(), scope),
                http.query() == null ? "" : UrlParts.query(http.query(), scope));
        return new HttpRequestSpec(
                Evaluate.text(http.method(), scope),
                url,
                headers(http, scope, bounds),
                http.secretHeaders(),
                http.body() == null ? null : http.body().evaluate(scope),
                http.answerHeaders(),
                http.oauth() == null ? null : credentials(http.oauth(), scope));
    }

    /** What {@link #of} evaluates. Two steps with equal sources make equal requests. */
    static List<Object> source(HttpStep http) {
        HttpStep.OAuth oauth = http.oauth();
        return List.of(
                Attempting.textsOf(http.method(), http.url(), http.path(), http.query(), http.body(), http.timeLimit()),
                http.headers().entrySet().stream()
                        .map(header -> header.getKey() + ":" + header.getValue().text())
                        .sorted()
                        .toList(),
                new TreeMap<>(http.secretHeaders()),
                String.valueOf(http.answerHeaders()),
                oauth == null
                        ? ""
                        : List.of(
                                Attempting.textsOf(
                                        oauth.tokenUrl(), oauth.clientId(), oauth.scope(), oauth.parameters()),
                                oauth.clientSecret(),
                                oauth.inBody()));
    }

    private static Map<String, String> headers(HttpStep http, Scope scope, Bounds bounds) throws ExpressionException {
        Map<String, String> headers = new TreeMap<>();
        long size = 0;
        for (Map.Entry<String, Value> header : http.headers().entrySet()) {
            Object value = header.getValue().evaluate(scope);
            if (value == null || value instanceof Map || value instanceof List) {
                throw new ExpressionException(
                        header.getValue(), "the header " + header.getKey() + " must be text, a number or a boolean");
            }
            String text = value instanceof String given ? given : Json.write(value);
            size += text.length();
            bounds.atMost(Limits.Name.VARIABLE_BYTES, size, "bytes or more in the request");
            headers.put(header.getKey(), text);
        }
        return headers;
    }

    private static HttpRequestSpec.ClientCredentials credentials(HttpStep.OAuth oauth, Scope scope)
            throws ExpressionException {
        return new HttpRequestSpec.ClientCredentials(
                Evaluate.text(oauth.tokenUrl(), scope),
                Evaluate.text(oauth.clientId(), scope),
                oauth.clientSecret(),
                oauth.scope() == null ? null : Evaluate.text(oauth.scope(), scope),
                oauth.parameters() == null ? "" : UrlParts.query(oauth.parameters(), scope),
                oauth.inBody());
    }
}
