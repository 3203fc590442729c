package dev.sluice.internal.runtime;

import dev.sluice.Limits;
import dev.sluice.internal.decision.Assignment;
import dev.sluice.internal.decision.Outcome;
import dev.sluice.internal.json.Json;
import dev.sluice.internal.state.HttpRequestSpec;
import dev.sluice.internal.store.VariableDelta;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Makes the request of an {@code http} step. It follows redirects itself, so that the allow-list holds for each. */
final class HttpCaller {
    private static final int MOST_REDIRECTS = 5;
    private static final Set<Integer> REDIRECTS = Set.of(301, 302, 303, 307, 308);

    private final Set<String> allowedHosts;
    private final Map<String, String> secrets;
    private final int mostAnswerBytes;
    private final int mostResultBytes;
    private @Nullable HttpClient client;

    HttpCaller(List<String> allowedHosts, Map<String, String> secrets, Limits limits) {
        this.allowedHosts =
                allowedHosts.stream().map(host -> host.toLowerCase(Locale.ROOT)).collect(Collectors.toSet());
        this.secrets = secrets;
        this.mostAnswerBytes = limits.get(Limits.Name.HTTP_ANSWER_BYTES);
        this.mostResultBytes = limits.get(Limits.Name.VARIABLE_BYTES);
    }

    Outcome call(Assignment assignment) throws InterruptedException {
        HttpRequestSpec spec = Json.read(Objects.requireNonNull(assignment.input()), HttpRequestSpec.class);
        Optional<String> unknown = spec.secretHeaders().values().stream()
                .filter(name -> !secrets.containsKey(name))
                .findFirst();
        if (unknown.isPresent()) {
            return new Outcome.Fatal("This node has no secret named " + unknown.get());
        }
        try {
            return follow(spec, assignment);
        } catch (IllegalArgumentException e) {
            return new Outcome.Fatal(
                    "The request is not valid: " + withoutSecrets(spec, String.valueOf(e.getMessage())));
        } catch (IOException e) {
            return new Outcome.Failure("The request failed: " + withoutSecrets(spec, e.toString()));
        }
    }

    synchronized void close() {
        if (client != null) {
            client.shutdownNow();
        }
    }

    private Outcome follow(HttpRequestSpec spec, Assignment assignment) throws IOException, InterruptedException {
        URI first = URI.create(spec.url());
        URI target = first;
        boolean becameGet = false;
        for (int redirects = 0; redirects <= MOST_REDIRECTS; redirects++) {
            HttpRequest.Builder request =
                    HttpRequest.newBuilder(target).header("Idempotency-Key", assignment.idempotencyKey());
            if (!isAllowed(target)) {
                return new Outcome.Fatal((redirects == 0 ? "The host " : "The redirect to ") + addressOf(target)
                        + " is not on the allow-list for http steps");
            }
            Traces.currentHeaders().forEach(request::header);
            if (!becameGet) {
                addMethodAndBody(request, spec);
            }
            // The flow's headers may be credentials, and were meant for the first host only.
            if (target.getScheme().equalsIgnoreCase(first.getScheme())
                    && addressOf(target).equals(addressOf(first))) {
                spec.headers().forEach(request::setHeader);
                spec.secretHeaders().forEach((name, secret) -> request.setHeader(name, secrets.get(secret)));
            }
            HttpResponse<InputStream> response =
                    client().send(request.build(), HttpResponse.BodyHandlers.ofInputStream());
            try (InputStream body = response.body()) {
                Optional<String> location = response.headers().firstValue("Location");
                if (!REDIRECTS.contains(response.statusCode()) || location.isEmpty()) {
                    return outcomeOf(spec, response, assignment.keepsResult() ? body : InputStream.nullInputStream());
                }
                target = target.resolve(location.get());
                becameGet |= response.statusCode() == 303
                        || (response.statusCode() < 303 && spec.method().equalsIgnoreCase("POST"));
            }
        }
        return new Outcome.Fatal("The request was redirected more than " + MOST_REDIRECTS + " times");
    }

    private static void addMethodAndBody(HttpRequest.Builder request, HttpRequestSpec spec) {
        HttpRequest.BodyPublisher body = HttpRequest.BodyPublishers.noBody();
        if (spec.body() != null) {
            request.header(
                    "Content-Type", spec.body() instanceof String ? "text/plain; charset=utf-8" : "application/json");
            body = HttpRequest.BodyPublishers.ofString(
                    spec.body() instanceof String text ? text : Json.write(spec.body()));
        }
        request.method(spec.method().toUpperCase(Locale.ROOT), body);
    }

    private Outcome outcomeOf(HttpRequestSpec spec, HttpResponse<?> response, InputStream body) throws IOException {
        int status = response.statusCode();
        String answered = addressOf(response.uri()) + " answered " + status;
        if (status == 408 || status == 429 || status >= 500) {
            return new Outcome.Failure(answered);
        }
        if (status >= 400) {
            return new Outcome.Raised("http-" + status, answered, VariableDelta.NONE);
        }
        byte[] bytes = body.readNBytes(mostAnswerBytes);
        if (body.read() != -1) {
            return new Outcome.Fatal(answered + " with more than the limit HTTP_ANSWER_BYTES, " + mostAnswerBytes);
        }
        Map<String, @Nullable Object> result = new LinkedHashMap<>();
        result.put("status", status);
        result.put("body", valueOf(withoutSecrets(spec, new String(bytes, StandardCharsets.UTF_8)), response));
        return Json.writeWithin(result, mostResultBytes)
                .<Outcome>map(json -> new Outcome.Success(json, VariableDelta.NONE))
                .orElseGet(() ->
                        new Outcome.Fatal(answered + " with more than the limit VARIABLE_BYTES, " + mostResultBytes));
    }

    private static @Nullable Object valueOf(String body, HttpResponse<?> response) {
        if (body.isEmpty()) {
            return null;
        }
        try {
            return response.headers()
                            .firstValue("Content-Type")
                            .orElse("")
                            .toLowerCase(Locale.ROOT)
                            .contains("json")
                    ? Json.parse(body)
                    : body;
        } catch (IllegalArgumentException notJson) {
            return body;
        }
    }

    /** A server may echo a header, and the JDK quotes one that it refuses. */
    private String withoutSecrets(HttpRequestSpec spec, String text) {
        String hidden = text;
        for (String name : spec.secretHeaders().values()) {
            String secret = secrets.getOrDefault(name, "").strip();
            hidden = secret.isEmpty() ? hidden : hidden.replace(secret, "[secret " + name + "]");
        }
        return hidden;
    }

    private boolean isAllowed(URI target) {
        boolean usualPort = portOf(target) == 80 || portOf(target) == 443;
        return allowedHosts.contains(addressOf(target))
                || (usualPort && allowedHosts.contains(target.getHost().toLowerCase(Locale.ROOT)));
    }

    private static String addressOf(URI target) {
        return target.getHost().toLowerCase(Locale.ROOT) + ":" + portOf(target);
    }

    private static int portOf(URI target) {
        return target.getPort() != -1 ? target.getPort() : target.getScheme().equalsIgnoreCase("https") ? 443 : 80;
    }

    private synchronized HttpClient client() {
        if (client == null) {
            client = HttpClient.newBuilder()
                    .version(HttpClient.Version.HTTP_1_1)
                    .followRedirects(HttpClient.Redirect.NEVER)
                    .build();
        }
        return client;
    }
}
