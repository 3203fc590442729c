package dev.sluice.internal.http;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.security.KeyStore;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLException;
import javax.net.ssl.TrustManagerFactory;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Against a server whose certificate is for 127.0.0.1 alone. */
@Timeout(120)
class TransportTest {
    private static final char[] PASSWORD = "password".toCharArray();
    private static final List<Integer> CALLERS_PORTS = new CopyOnWriteArrayList<>();
    private static SSLContext usual;
    private static SSLContext trusting;
    private static HttpsServer server;

    @BeforeAll
    static void listen(@TempDir Path folder) throws Exception {
        Path file = folder.resolve("server.p12");
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "keytool").toString()));
        command.addAll(
                List.of("-genkeypair -keyalg EC -dname CN=test -ext san=ip:127.0.0.1 -storepass password -keystore"
                        .split(" ", -1)));
        command.add(file.toString());
        assertThat(new ProcessBuilder(command).start().waitFor()).isZero();
        KeyStore store = KeyStore.getInstance(file.toFile(), PASSWORD);
        KeyManagerFactory keys = KeyManagerFactory.getInstance("PKIX");
        keys.init(store, PASSWORD);
        TrustManagerFactory trust = TrustManagerFactory.getInstance("PKIX");
        trust.init(store);
        usual = SSLContext.getDefault();
        trusting = SSLContext.getInstance("TLS");
        trusting.init(keys.getKeyManagers(), trust.getTrustManagers(), null);

        server = HttpsServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.setHttpsConfigurator(new HttpsConfigurator(trusting));
        server.createContext("/", exchange -> {
            try (exchange) {
                CALLERS_PORTS.add(exchange.getRemoteAddress().getPort());
                exchange.sendResponseHeaders(200, 0);
                exchange.getResponseBody().write('a');
            }
        });
        server.start();
    }

    @BeforeEach
    void trust() {
        SSLContext.setDefault(trusting);
        CALLERS_PORTS.clear();
    }

    @AfterAll
    static void stop() {
        SSLContext.setDefault(usual);
        server.stop(0);
    }

    /** The bodies of so many requests by one client. */
    private static String get(String host, Map<String, String> environment, int times) throws IOException {
        String address = host + ":" + server.getAddress().getPort();
        Transport transport = new Transport(new AllowList(List.of(address)), environment, 1_000);
        Transport.Request request =
                new Transport.Request("The host", "GET", Urls.parse("https://" + address), Map.of(), null);
        try {
            StringBuilder bodies = new StringBuilder();
            for (int i = 0; i < times; i++) {
                bodies.append(
                        new String(transport.exchange(request, status -> true).bytes(), StandardCharsets.UTF_8));
            }
            return bodies.toString();
        } finally {
            transport.close();
        }
    }

    @Test
    void aConnectionIsUsedAgain() throws IOException {
        assertThat(get("127.0.0.1", Map.of(), 3)).isEqualTo("aaa");
        assertThat(Set.copyOf(CALLERS_PORTS)).hasSize(1);
    }

    @Test
    void aCertificateMustBeTrustedAndForTheHost() {
        assertThatThrownBy(() -> get("localhost", Map.of(), 1)).isInstanceOf(SSLException.class);
        SSLContext.setDefault(usual);
        assertThatThrownBy(() -> get("127.0.0.1", Map.of(), 1)).isInstanceOf(SSLException.class);
        assertThat(CALLERS_PORTS).isEmpty();
    }

    @Test
    void aProxyIsAskedForATunnel() throws Exception {
        try (ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor();
                ServerSocket proxy = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
                Socket onward = new Socket(
                        InetAddress.getLoopbackAddress(), server.getAddress().getPort())) {
            Future<String> body = threads.submit(
                    () -> get("127.0.0.1", Map.of("HTTPS_PROXY", "127.0.0.1:" + proxy.getLocalPort()), 2));
            try (Socket client = proxy.accept()) {
                List<String> head = new BufferedReader(
                                new InputStreamReader(client.getInputStream(), StandardCharsets.UTF_8))
                        .lines()
                        .takeWhile(line -> !line.isEmpty())
                        .toList();
                assertThat(head.getFirst())
                        .startsWith("CONNECT 127.0.0.1:" + server.getAddress().getPort());
                client.getOutputStream().write("HTTP/1.1 200 OK\r\n\r\n".getBytes(StandardCharsets.UTF_8));
                var unusedUp = threads.submit(() -> client.getInputStream().transferTo(onward.getOutputStream()));
                var unusedDown = threads.submit(() -> onward.getInputStream().transferTo(client.getOutputStream()));
                assertThat(body.get()).isEqualTo("aa");
            }
        }
    }
}
