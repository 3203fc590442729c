package dev.sluice.internal.http;

import dev.sluice.Limits;
import dev.sluice.internal.decision.Assignment;
import dev.sluice.internal.decision.Outcome;
import dev.sluice.internal.json.Json;
import dev.sluice.internal.state.GrantList;
import dev.sluice.internal.state.HttpRequestSpec;
import java.io.IOException;
import java.net.URI;
import java.time.Instant;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.LongSupplier;
import org.apache.hc.core5.http.HttpEntity;
import org.jspecify.annotations.Nullable;

/** Makes the request of an {@code http} step. It takes each redirect as a new request, so that the allow-list holds for each. */
public final class HttpCaller {
    private static final int MOST_REDIRECTS = 5;
    private static final Set<Integer> REDIRECTS = Set.of(301, 302, 303, 307, 308);

    private final Map<String, String> knownSecrets;
    private final Limits limits;
    private final LongSupplier clock;
    private final Transport transport;
    private final AccessTokens tokens;

    /** {@code environment} may name proxies, and {@code clock} gives the engine's milliseconds. */
    public HttpCaller(
            AllowList allowed,
            Map<String, String> secrets,
            Map<String, String> environment,
            Limits limits,
            LongSupplier clock) {
        this.knownSecrets = secrets;
        this.limits = limits;
        this.clock = clock;
        this.transport = new Transport(allowed, environment, limits.get(Limits.Name.HTTP_ANSWER_BYTES));
        this.tokens = new AccessTokens(transport, clock);
    }

    /**
     * To be called on a virtual thread, where an interrupt also ends a wait on the network. {@code awaitRoom} is run
     * before a large answer is read.
     */
    public Outcome call(Assignment assignment, Map<String, String> traceHeaders, Runnable awaitRoom)
            throws InterruptedException {
        HttpRequestSpec spec = Json.read(Objects.requireNonNull(assignment.input()), HttpRequestSpec.class);
        Secrets secrets = new Secrets(knownSecrets, assignment.allowance()::hasSecret);
        Outcomes outcomes = new Outcomes(spec, assignment, secrets, limits);
        try {
            Answer answer = new Call(spec, assignment, traceHeaders, secrets, awaitRoom).send();
            return isRedirect(answer)
                    ? new Outcome.Fatal("The request was redirected more than " + MOST_REDIRECTS + " times")
                    : outcomes.of(answer, Instant.ofEpochMilli(clock.getAsLong()));
        } catch (Transport.Forbidden | Secrets.Unknown e) {
            return new Outcome.Fatal(secrets.hide(String.valueOf(e.getMessage())));
        } catch (AccessTokens.Denied e) {
            return outcomes.of(e, Instant.ofEpochMilli(clock.getAsLong()));
        } catch (IllegalArgumentException e) {
            return new Outcome.Fatal("The request is not valid: " + secrets.hide(String.valueOf(e.getMessage())));
        } catch (IOException e) {
            return outcomes.of(e);
        }
    }

    public void close() {
        transport.close();
    }

    private static boolean isRedirect(Answer answer) {
        return REDIRECTS.contains(answer.status()) && answer.header("Location") != null;
    }

    /** One attempt. */
    private final class Call {
        private final HttpRequestSpec spec;
        private final Secrets secrets;
        private final boolean keepsResult;
        private final GrantList.Allowance allowance;
        private final Runnable awaitRoom;
        private final URI first;
        /** For every host. */
        private final Map<String, String> common;
        /** The flow's. They may be credentials, and are meant for the first host only. */
        private final Map<String, String> own = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

        private final @Nullable HttpEntity body;

        Call(
                HttpRequestSpec spec,
                Assignment assignment,
                Map<String, String> traceHeaders,
                Secrets secrets,
                Runnable awaitRoom)
                throws IOException {
            this.allowance = assignment.allowance();
            this.spec = spec;
            this.awaitRoom = awaitRoom;
            this.secrets = secrets;
            this.keepsResult = assignment.keepsResult();
            this.common = new HashMap<>(traceHeaders);
            common.put("Idempotency-Key", assignment.idempotencyKey());
            own.putAll(spec.headers());
            spec.secretHeaders().forEach((name, secret) -> own.put(name, secrets.use(secret)));
            this.first = Urls.parse(spec.url());
            this.body = spec.body() == null
                    ? null
                    : RequestBodies.of(spec.body(), own.remove("Content-Type"), own.remove("Content-Encoding"));
        }

        Answer send() throws IOException, InterruptedException {
            if (spec.oauth() == null) {
                return follow();
            }
            requireAllowed("The host", first);
            requireAllowed("The token's host", Urls.parse(spec.oauth().tokenUrl()));
            AccessTokens.Token token = tokens.get(spec.oauth(), null, secrets);
            Answer answer = followWith(token);
            // A token can be revoked before its time.
            return answer.status() == 401 && !token.isFresh() && isFirstHost(answer.from())
                    ? followWith(tokens.get(spec.oauth(), token, secrets))
                    : answer;
        }

        private Answer followWith(AccessTokens.Token token) throws IOException {
            own.put("Authorization", "Bearer " + token.value());
            return follow();
        }

        private Answer follow() throws IOException {
            String method = spec.method().toUpperCase(Locale.ROOT);
            HttpEntity sent = body;
            Answer answer = exchange("The host", method, first, sent);
            for (int redirects = 0; isRedirect(answer) && redirects < MOST_REDIRECTS; redirects++) {
                if ((answer.status() == 303 && !method.equals("HEAD"))
                        || (answer.status() < 303 && method.equals("POST"))) {
                    method = "GET";
                    sent = null;
                }
                URI next = Urls.resolve(
                        answer.from(), answer.head().getFirstHeader("Location").getValue());
                answer = exchange("The redirect to", method, next, sent);
            }
            return answer;
        }

        private Answer exchange(String role, String method, URI target, @Nullable HttpEntity sent) throws IOException {
            requireAllowed(role, target);
            Map<String, String> headers = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
            headers.putAll(common);
            headers.putAll(isFirstHost(target) ? own : Map.of());
            return transport.exchange(
                    new Transport.Request(role, method, target, headers, sent),
                    status -> keepsResult || status >= 400,
                    awaitRoom);
        }

        private void requireAllowed(String role, URI target) {
            transport.requireAllowed(role, target);
            if (!AllowList.isGranted(allowance, target)) {
                throw new Transport.Forbidden(role, target);
            }
        }

        private boolean isFirstHost(URI target) {
            return target.getScheme().equalsIgnoreCase(first.getScheme())
                    && AllowList.addressOf(target).equals(AllowList.addressOf(first));
        }
    }
}
