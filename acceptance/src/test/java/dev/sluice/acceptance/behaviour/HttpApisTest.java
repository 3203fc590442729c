package dev.sluice.acceptance.behaviour;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.Incident;
import dev.sluice.NewInstance;
import dev.sluice.acceptance.Rig;
import dev.sluice.acceptance.TestStore;
import dev.sluice.internal.json.Json;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.util.Base64;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What an {@code http} step sends and reads. None of it depends on the store. */
class HttpApisTest {
    private static final String OAUTH =
            "oauth: {tokenUrl: '= tokens', clientId: 'my id', clientSecret: {secret: CLIENT}, scope: read write";

    private MockApi api;
    private MockApi tokens;
    private Rig rig;

    @BeforeEach
    void start() throws IOException {
        api = new MockApi();
        tokens = new MockApi();
        rig = new Rig(TestStore.MEMORY)
                .configure(builder -> builder.allowHttp(api.address())
                        .allowHttp(tokens.address())
                        .secret("CLIENT", "s3cret/+value\n")
                        .secret("KEY", "Bearer long/secret/key"));
    }

    @AfterEach
    void stop() {
        rig.close();
        api.close();
        tokens.close();
    }

    private void publish(String fields) {
        rig.publish("""
                key: call
                start: call
                steps:
                  call: {type: http, url: = url, result: answer, next: done, %s}
                  done: {type: end}
                """.formatted(fields));
    }

    private Map<String, Object> variables(String path, Object value) {
        return Map.of("url", api.url() + path, "tokens", tokens.url() + "/token", "v", value);
    }

    private String call(String fields, String path, Object value) {
        publish(fields);
        return rig.start("call", variables(path, value));
    }

    private String call(String fields) {
        return call(fields, "", "");
    }

    private String variable(String id, String name) {
        return Json.write(rig.get(id).variables().get(name));
    }

    private String answerTo(byte[] body, String... headers) {
        api.reply(200, body, headers);
        String id = call("");
        return rig.openIncidents(id).isEmpty() ? variable(id, "answer") : incident(id);
    }

    private String incident(String id) {
        return rig.openIncidents(id).getFirst().message();
    }

    private String sent(String contentType, Object body) {
        String id = call("method: POST, body: = v, headers: {content-type: '" + contentType + "'}", "", body);
        return rig.openIncidents(id).isEmpty() ? api.seen.getLast().body() : incident(id);
    }

    @Test
    void anAnswerIsReadAsItsHeadersSay() throws IOException {
        String json = "{\"a\":\"é5€\"}";
        String expected = "{\"status\":200,\"body\":" + json + "}";
        String type = "Content-Type: application/json";
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        try (OutputStream out = new GZIPOutputStream(packed)) {
            out.write(json.getBytes(UTF_8));
        }
        assertThat(List.of(
                        answerTo(json.getBytes(Charset.forName("ISO-8859-15")), type + "; charset=\"ISO-8859-15\""),
                        answerTo(("\uFEFF" + json).getBytes(UTF_8), type),
                        answerTo(
                                ("\uFEFF" + json).getBytes(StandardCharsets.UTF_16LE),
                                "Content-Type: application/problem+json"),
                        answerTo(packed.toByteArray(), type, "Content-Encoding: gzip")))
                .containsOnly(expected);
        assertThat(answerTo(
                        "<?xml version='1.0' encoding='ISO-8859-1'?><a>é</a>".getBytes(ISO_8859_1),
                        "Content-Type: application/xml"))
                .contains("<a>é</a>");
        assertThat(answerTo("%PDF".getBytes(UTF_8), "Content-Type: application/pdf"))
                .isEqualTo("{\"status\":200,\"body\":\"JVBERg==\",\"encoding\":\"base64\"}");
        assertThat(answerTo(new byte[] {-1, 0})).contains("\"/wA=\",\"encoding\"");
        assertThat(answerTo("plain".getBytes(UTF_8))).contains("\"body\":\"plain\"}");
    }

    @Test
    void anAnswerThatCannotBeReadOrKeptOpensAnIncident() throws IOException {
        ByteArrayOutputStream bomb = new ByteArrayOutputStream();
        try (OutputStream out = new GZIPOutputStream(bomb)) {
            out.write(new byte[8 << 20]);
        }
        assertThat(answerTo(bomb.toByteArray(), "Content-Encoding: gzip")).contains("HTTP_ANSWER_BYTES");
        assertThat(answerTo("é".getBytes(ISO_8859_1), "Content-Type: text/plain"))
                .contains("not text in UTF-8");
        assertThat(answerTo("a".getBytes(UTF_8), "Content-Type: text/plain; charset=klingon"))
                .contains("klingon");
        assertThat(answerTo("a".getBytes(UTF_8), "Content-Encoding: rot13")).contains("rot13");
        assertThat(answerTo(("[" + "1e989,".repeat(80_000) + "1]").getBytes(UTF_8), "Content-Type: application/json"))
                .contains("VARIABLE_BYTES");
        assertThat(answerTo("1e9999".getBytes(UTF_8), "Content-Type: application/json"))
                .contains("990 digits");
    }

    @Test
    void aBodyIsSentAsItsHeadersSay() throws IOException {
        assertThat(sent("application/x-www-form-urlencoded", new TreeMap<>(Map.of("a b", "é&=+", "n", List.of(1, 2)))))
                .isEqualTo("a+b=%C3%A9%26%3D%2B&n=1&n=2");
        assertThat(sent("text/plain; charset=ISO-8859-15", "é€")).isEqualTo("é¤");
        assertThat(api.seen.getLast().headers().get("Content-Type")).containsExactly("text/plain; charset=ISO-8859-15");
        assertThat(sent("application/json", "{\"a\": 1}")).isEqualTo("{\"a\": 1}");
        assertThat(sent("application/json", "say \"a\"")).isEqualTo("\"say \\\"a\\\"\"");
        assertThat(sent("application/x-ndjson", List.of(Map.of("a", 1), 2))).isEqualTo("{\"a\":1}\n2\n");
        assertThat(sent("application/pdf", Map.of("base64", "/wA="))).isEqualTo("\u00ff\0");
        assertThat(sent("text/plain; charset=us-ascii", "é")).contains("cannot be written in US-ASCII");
        assertThat(sent("application/xml", Map.of("a", 1))).contains("cannot be sent as application/xml");

        String parts = sent(
                "multipart/form-data",
                Map.of(
                        "note",
                        "é",
                        "file",
                        Map.of("filename", "a.pdf", "contentType", "application/pdf", "base64", "JVBERg==")));
        String boundary = api.seen
                .getLast()
                .header("Content-Type")
                .replaceAll("multipart/form-data;.*boundary=\"?([\\w-]+).*", "$1");
        assertThat(parts)
                .contains("name=\"note\"", "\r\n\r\nÃ©\r\n", "filename=\"a.pdf\"", "\r\n\r\n%PDF\r\n")
                .endsWith("--" + boundary + "--\r\n");

        call("body: {a: 1}, headers: {Content-Encoding: gzip}");
        assertThat(api.seen.getLast().header("Content-Encoding")).isEqualTo("gzip");
        assertThat(new GZIPInputStream(
                        new ByteArrayInputStream(api.seen.getLast().body().getBytes(ISO_8859_1))))
                .hasContent("{\"a\":1}");
    }

    @Test
    void valuesStayValues() {
        call(
                "path: [orders, = v, 7], query: {q: = v, tag: [a b, c], none: = missing}",
                "/api/?own=1#top",
                "1/../a?x=é+&#");
        String value = "1%2F..%2Fa%3Fx%3D%C3%A9%2B%26%23";
        assertThat(api.seen.getLast().target())
                .isEqualTo("/api/orders/" + value + "/7?own=1&q=" + value + "&tag=a%20b&tag=c");

        assertThat(incident(call("path: [= v]", "", ".."))).contains("another resource");
        assertThat(incident(call("path: [= v]", "", ""))).contains("another resource");
        assertThat(incident(call("path: [= missing]"))).contains("is null");
        assertThat(incident(call("headers: {X-Note: = v}", "", "a\r\nX-Admin: 1")))
                .contains("control character");
        assertThat(incident(call("headers: {X-Note: = v}", "", "€"))).contains("Latin-1");
        assertThat(incident(call("method: = v", "", "GET /admin"))).contains("not a method");
        assertThat(api.seen).hasSize(1);
    }

    @ParameterizedTest
    @CsvSource({
        "?page=2, /a/list?page=2",
        "next, /a/next",
        "../../b?q=a+b, /b?q=a+b",
        "/x y, /x%20y",
        "'#end', /a/list?page=1"
    })
    void aRedirectIsResolvedAsRfc3986Says(String location, String target) {
        api.json(302, "", "Location: " + location);
        call("", "/a/list?page=1", "");
        assertThat(api.seen.getLast().target()).isEqualTo(target);
        assertThat(api.seen).hasSize(2);
    }

    @Test
    void aPostThatIsRedirectedBecomesAGetWithoutItsBody() {
        api.json(303, "", "Location: /done");
        call("body: {a: 1}, headers: {Content-Type: application/json}");
        assertThat(api.seen.getLast().method()).isEqualTo("GET");
        assertThat(api.seen.getLast().header("Content-Type")).isNull();
    }

    @Test
    void chosenHeadersOfTheAnswerAreKept() {
        api.json(201, "", "Location: /orders/7", "Link: a", "Link: b", "X-Other: c");
        assertThat(variable(call("answerHeaders: [Location, LINK, etag]"), "answer"))
                .isEqualTo("{\"status\":201,\"body\":null,\"headers\":{\"location\":\"/orders/7\",\"link\":\"a, b\"}}");
    }

    @Test
    void anErrorsBodyReachesTheCatchOrTheIncidentWithoutSecrets() {
        String body = "{\"reason\":\"no card\",\"got\":\"long\\/secret\\/key\"}";
        String shown = "{\"reason\":\"no card\",\"got\":\"[secret KEY]\"}";
        String header = "headers: {Authorization: {secret: KEY}}";
        api.json(400, body).json(400, body);
        assertThat(incident(call(header))).contains("answered 400: " + shown);
        assertThat(variable(call(header + ", catch: {bad: {error: http-400, result: problem, next: done}}"), "problem"))
                .startsWith("{\"code\":\"http-400\",\"message\":")
                .endsWith("\"step\":\"call\",\"data\":{\"status\":400,\"body\":" + shown + "}}");
    }

    @Test
    void aStatusThatIsAlwaysRetriedEndsInTheFailedCatch() {
        api.json(503, "").json(503, "{\"down\":true}");
        String id = call("retry: {attempts: 2}, catch: {down: {failed: true, result: problem, next: done}}");
        rig.advance("10s");
        assertThat(variable(id, "problem"))
                .contains("\"code\":\"http-503\"", "{\"status\":503,\"body\":{\"down\":true}}");
    }

    @Test
    void retryAfterIsObeyedInSecondsAndAsADate() {
        String inAnHour = DateTimeFormatter.RFC_1123_DATE_TIME.format(
                ZonedDateTime.now(ZoneOffset.UTC).plusHours(1));
        api.json(429, "", "Retry-After: 120").json(503, "", "Retry-After: " + inAnHour);
        call("");
        rig.advance("119s");
        assertThat(api.seen).hasSize(1);
        rig.advance("1s");
        rig.advance("50m");
        assertThat(api.seen).hasSize(2);
        rig.advance("10m");
        assertThat(api.seen).hasSize(3);
    }

    @Test
    void aConflictIsTriedAgainOnlyIfAnEarlierAttemptMayStillRun() {
        api.hang().json(503, "").json(409, "").json(200, "1");
        publish("body: {}, timeLimit: 5s, retry: {attempts: 4, delays: [1s]}");
        String id = rig.sluice()
                .instances()
                .start(NewInstance.of("call").variables(variables("", "")))
                .instance()
                .id();
        Rig.await("the first attempt", () -> !api.seen.isEmpty());
        rig.advance("5s");
        IntStream.range(0, 3).forEach(i -> rig.advance("1s"));
        assertThat(variable(id, "answer")).isEqualTo("{\"status\":200,\"body\":1}");

        api.json(503, "").json(409, "");
        String refused = rig.start("call", variables("", ""));
        rig.advance("1s");
        assertThat(rig.openIncidents(refused)).extracting(Incident::error).containsExactly("http-409");
    }

    @Test
    void aFaultOfTheNetworkIsNamedInPlainWords() {
        api.close();
        assertThat(incident(call("retry: {attempts: 1}"))).isEqualTo("The request failed: the connection was refused");
    }

    @Test
    void aTokenIsSharedUntilItRunsOutOrIsRefusedAndIsNeverKept() {
        IntStream.rangeClosed(1, 3)
                .forEach(n -> tokens.json(200, "{\"access_token\":\"token-no-" + n + "\",\"expires_in\":600}"));
        api.json(200, "{\"got\":\"token-no-1\"}");
        publish(OAUTH + ", parameters: {audience: 'a:b'}}");
        Rig.race(Collections.nCopies(
                5, () -> rig.sluice().instances().start(NewInstance.of("call").variables(variables("", "")))));
        rig.settle();
        assertThat(tokens.seen).singleElement().satisfies(request -> {
            assertThat(request.body()).isEqualTo("grant_type=client_credentials&scope=read%20write&audience=a%3Ab");
            assertThat(new String(
                            Base64.getDecoder()
                                    .decode(request.header("Authorization").substring(6)),
                            UTF_8))
                    .isEqualTo("my%20id:s3cret%2F%2Bvalue");
        });

        rig.advance("10m");
        rig.start("call", variables("", ""));
        api.json(401, "");
        String renewed = rig.start("call", variables("", ""));
        assertThat(api.seen.subList(4, 8))
                .extracting(request -> request.header("Authorization"))
                .containsExactly("Bearer token-no-1", "Bearer token-no-2", "Bearer token-no-2", "Bearer token-no-3");
        assertThat(rig.history(renewed, "attempt.failed")).isEmpty();
        assertThat(rig.sluice().instances().query().flow("call").list().stream()
                        .map(each -> rig.get(each.id()) + " "
                                + rig.sluice().instances().history(each.id()))
                        .collect(Collectors.joining()))
                .contains("[access token]")
                .doesNotContain("token-no", "s3cret");
    }

    @Test
    void aTokenIsAskedForOnlyOnTheAllowListAndARefusalSaysWhy() {
        tokens.json(401, "{\"error\":\"invalid_client\",\"error_description\":\"not s3cret/+value\"}");
        assertThat(incident(call(OAUTH + ", credentialsIn: body}"))).contains("invalid_client: not [secret CLIENT]");
        assertThat(tokens.seen.getFirst().body()).endsWith("&client_id=my%20id&client_secret=s3cret%2F%2Bvalue");

        String elsewhere = "http://localhost:" + tokens.address().split(":", 2)[1];
        assertThat(incident(rig.start("call", Map.of("url", api.url(), "tokens", elsewhere))))
                .contains("token's host", "allow-list");
        assertThat(tokens.seen).hasSize(1);
        assertThat(api.seen).isEmpty();
    }
}
