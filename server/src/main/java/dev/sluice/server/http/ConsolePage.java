package dev.sluice.server.http;

import dev.sluice.server.access.OidcSettings;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpMethod;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.Objects;

/** Gives a browser the console's one page, whichever of its views the address names. Quarkus serves its assets. */
@Singleton
final class ConsolePage {

    /** The code editor writes its own style sheets, with pictures in them. */
    private static final String POLICY = "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data:; "
            + "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; object-src 'none'";

    void install(@Observes Router router, Node node) throws IOException {
        String page;
        try (InputStream in = ConsolePage.class.getResourceAsStream("/META-INF/resources/index.html")) {
            page = new String(
                            Objects.requireNonNull(in, "The console is not in this build")
                                    .readAllBytes(),
                            StandardCharsets.UTF_8)
                    .replace(
                            "<head>",
                            node.provider().filter(OidcSettings::signsPeopleIn).isPresent()
                                    ? "<head><meta name=\"sluice-provider\">"
                                    : "<head>");
        }
        router.route()
                .method(HttpMethod.GET)
                .method(HttpMethod.HEAD)
                .order(Gate.FIRST + 2)
                .handler(exchange -> {
                    if (isForPage(exchange)) {
                        exchange.response()
                                .putHeader(HttpHeaders.CONTENT_TYPE, "text/html; charset=utf-8")
                                .putHeader(HttpHeaders.CACHE_CONTROL, "no-cache")
                                .putHeader("Content-Security-Policy", POLICY)
                                .putHeader("Referrer-Policy", "same-origin")
                                .end(asSeenFrom(exchange.request().path(), page));
                    } else {
                        exchange.next();
                    }
                });
    }

    /** The page's addresses climb to the root, since only the browser knows under which path a proxy has put that. */
    private static String asSeenFrom(String path, String page) {
        int depth = (int) path.chars().skip(1).filter(next -> next == '/').count();
        return page.replace("=\"./", "=\"./" + "../".repeat(depth));
    }

    private static boolean isForPage(RoutingContext exchange) {
        String path = exchange.normalizedPath();
        return path.equals("/")
                || path.equals("/index.html")
                || (String.valueOf(exchange.request().getHeader(HttpHeaders.ACCEPT))
                                .contains("text/html")
                        && !path.matches("/(api|q|assets)/.*|/licences\\.md"));
    }
}
