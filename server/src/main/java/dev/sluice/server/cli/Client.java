package dev.sluice.server.cli;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.InvalidFlowException;
import dev.sluice.Problem;
import dev.sluice.SluiceException;
import dev.sluice.SluiceException.Code;
import dev.sluice.internal.http.Trust;
import dev.sluice.server.http.Caller;
import dev.sluice.server.wire.ProblemDocument;
import dev.sluice.server.wire.RequestJson;
import dev.sluice.server.wire.Wire;
import java.io.IOException;
import java.net.ConnectException;
import java.net.http.HttpClient;
import java.net.http.HttpConnectTimeoutException;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.util.function.Consumer;
import javax.net.ssl.SSLException;
import org.apache.hc.core5.net.PercentCodec;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options of every client command, and its calls to the server. */
final class Client {
    private static final Duration CONNECT_TIMEOUT = Duration.ofSeconds(10);
    /** A search may read every instance of its flow. */
    private static final Duration ANSWER_TIMEOUT = Duration.ofMinutes(10);

    @Option(
            names = "--url",
            paramLabel = "URL",
            order = 100,
            description = "The server (SLUICE_URL; default: http://127.0.0.1:8080).")
    String url = variable("SLUICE_URL", "http://127.0.0.1:8080");

    @Option(
            names = "--token",
            paramLabel = "TOKEN",
            order = 100,
            description = "A token (SLUICE_TOKEN, which other users cannot see in the list of processes).")
    String token = variable("SLUICE_TOKEN", "");

    @Option(
            names = "--ca",
            paramLabel = "FILE",
            order = 100,
            description = "The certificates to trust for https, in PEM (SLUICE_CA; default: those of Java).")
    String ca = variable("SLUICE_CA", "");

    @Option(
            names = "--author",
            paramLabel = "NAME",
            order = 101,
            description =
                    "Without a token, who is recorded as making a change (SLUICE_AUTHOR; default: your user name).")
    String author = variable("SLUICE_AUTHOR", System.getProperty("user.name", ""));

    @Option(names = "--json", order = 102, description = "Print the server's answer as JSON.")
    boolean json;

    private @Nullable HttpClient http;

    /** Prints the answer, for people unless JSON was asked for. */
    void show(Call call, Consumer<JsonNode> forPeople) {
        show(send(call), forPeople);
    }

    void show(JsonNode answer, Consumer<JsonNode> forPeople) {
        if (json) {
            Terminal.say(Wire.write(answer));
        } else {
            forPeople.accept(answer);
        }
    }

    JsonNode send(Call call) {
        HttpResponse<byte[]> response = exchange(call);
        JsonNode answer = parse(response);
        if (response.statusCode() < 300) {
            return answer;
        }
        if (json) {
            Terminal.say(Wire.write(answer));
        }
        if (response.statusCode() == 401) {
            throw new SluiceException(
                    Code.BAD_REQUEST,
                    (token.isBlank() ? "The server needs a token" : "The server does not know this token")
                            + ": give one in SLUICE_TOKEN or --token (unauthorized)");
        } else if (answer.path("code").asText().equals("invalid-flow")) {
            throw new InvalidFlowException(
                    call.source(),
                    answer.path("problems")
                            .valueStream()
                            .map(problem -> new Problem(
                                    problem.path("path").asText(),
                                    problem.path("message").asText(),
                                    problem.path("line").asInt()))
                            .toList());
        }
        throw new SluiceException(
                response.statusCode() >= 500 ? Code.UNAVAILABLE : Code.BAD_REQUEST,
                answer.path("detail").asText() + " (" + answer.path("code").asText() + ")");
    }

    private HttpResponse<byte[]> exchange(Call call) {
        if (http == null) {
            HttpClient.Builder builder =
                    HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).connectTimeout(CONNECT_TIMEOUT);
            http = (ca.isEmpty() ? builder : builder.sslContext(Trust.inCertificatesOf(Path.of(ca)))).build();
        }
        if (!token.strip().matches("[\\w.-]*")) {
            throw new SluiceException(
                    Code.BAD_REQUEST, "A token has only letters, digits, dots, - and _. Check for quotes around it");
        }
        try {
            HttpRequest.Builder request = call.to(url.replaceAll("/+$", ""))
                    .header(Caller.AUTHOR_HEADER, PercentCodec.encode(author, StandardCharsets.UTF_8))
                    .timeout(ANSWER_TIMEOUT);
            if (!token.isBlank()) {
                request.header("Authorization", "Bearer " + token.strip());
            }
            return http.send(request.build(), HttpResponse.BodyHandlers.ofByteArray());
        } catch (IllegalArgumentException e) {
            throw new SluiceException(Code.BAD_REQUEST, "'" + url + "' is not a URL such as http://127.0.0.1:8080", e);
        } catch (ConnectException | HttpConnectTimeoutException e) {
            throw new SluiceException(
                    Code.UNAVAILABLE,
                    "No server answers at " + url + ". Start one with 'sluice serve', or name another with --url",
                    e);
        } catch (SSLException e) {
            throw new SluiceException(
                    Code.UNAVAILABLE, "No trusted TLS connection to " + url + " (" + e.getMessage() + "). See --ca", e);
        } catch (IOException e) {
            throw new SluiceException(
                    Code.UNAVAILABLE,
                    "The server at " + url + " gave no answer (" + e.getMessage()
                            + "). The request may have taken effect",
                    e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new SluiceException(Code.UNAVAILABLE, "Interrupted. The request may have taken effect", e);
        }
    }

    private JsonNode parse(HttpResponse<byte[]> response) {
        String expected = response.statusCode() < 300 ? "application/json" : ProblemDocument.MEDIA_TYPE;
        if (!response.headers().firstValue("Content-Type").orElse("").startsWith(expected)) {
            throw new SluiceException(
                    Code.UNAVAILABLE,
                    "The answer from " + url + ", with status " + response.statusCode()
                            + ", is not Sluice's. Check --url");
        }
        return RequestJson.parse(response.body());
    }

    private static String variable(String name, String otherwise) {
        String value = System.getenv(name);
        return value == null || value.isBlank() ? otherwise : value.strip();
    }
}
