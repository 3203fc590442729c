package dev.sluice.internal.http;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** One server stands for the proxy and for the host. A request through a proxy has a whole URL as its target. */
class ProxiesTest {
    private final List<String> seen = new CopyOnWriteArrayList<>();
    private HttpServer server;
    private String address;

    @BeforeEach
    void listen() throws IOException {
        server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/", exchange -> {
            try (exchange) {
                String credentials = exchange.getRequestHeaders().getFirst("Proxy-Authorization");
                seen.add(exchange.getRequestURI() + " " + credentials);
                exchange.getResponseHeaders().add("Proxy-Authenticate", "Basic realm=\"proxy\"");
                boolean asks = exchange.getRequestURI().getPath().equals("/guarded") && credentials == null;
                exchange.sendResponseHeaders(asks ? 407 : 204, -1);
            }
        });
        server.start();
        address = "127.0.0.1:" + server.getAddress().getPort();
    }

    @AfterEach
    void stop() {
        server.stop(0);
    }

    private int get(Map<String, String> environment, String url) throws IOException {
        Transport transport = new Transport(new AllowList(List.of(address, "api.invalid")), environment, 1_000);
        try {
            return transport
                    .exchange(new Transport.Request("The host", "GET", Urls.parse(url), Map.of(), null), status -> true)
                    .status();
        } finally {
            transport.close();
        }
    }

    @Test
    void theProxyFindsTheHostAndIsGivenItsPassword() throws IOException {
        assertThat(get(Map.of("HTTP_PROXY", "http://me:p%40ss@" + address), "http://api.invalid/guarded"))
                .isEqualTo(204);
        assertThat(seen.getLast()).isEqualTo("http://api.invalid/guarded Basic bWU6cEBzcw==");
    }

    @Test
    void theAllowListIsOfHostsAndNotOfTheProxy() {
        assertThatThrownBy(() -> get(Map.of("http_proxy", address), "http://other.invalid/"))
                .isInstanceOf(Transport.Forbidden.class);
        assertThat(seen).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({
        "'', true",
        "*, false",
        "'a.invalid, 127.0.0.1', false",
        "127.0.0.0/8, false",
        "10.0.0.0/8, true",
        "127.0.0.1:1, true",
        "27.0.0.1, true"
    })
    void someHostsAreCalledDirectly(String noProxy, boolean proxied) throws IOException {
        get(Map.of("all_proxy", address, "NO_PROXY", noProxy), "http://" + address + "/");
        assertThat(seen.getLast().startsWith("http://")).isEqualTo(proxied);
    }

    @Test
    void aProxyThatCannotBeUsedIsNamedWithoutItsPassword() {
        assertThatThrownBy(() -> get(Map.of("http_proxy", "socks5://me:pass@" + address), "http://api.invalid/"))
                .hasMessage("HTTP_PROXY is not the URL of an HTTP proxy");
    }
}
