package dev.sluice.server.http;

import io.vertx.core.http.Cookie;
import io.vertx.core.http.CookieSameSite;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpServerRequest;
import org.jspecify.annotations.Nullable;

/** Where a request carries its token: in a header or, from the console, in a cookie. */
public final class Credentials {

    private static final String BEARER = "Bearer ";

    private Credentials() {}

    public static @Nullable String tokenOf(HttpServerRequest request) {
        String header = request.getHeader(HttpHeaders.AUTHORIZATION);
        if (header != null && header.regionMatches(true, 0, BEARER, 0, BEARER.length())) {
            return header.substring(BEARER.length()).strip();
        }
        Cookie cookie = request.getCookie(cookieName(request));
        return cookie != null && mayUseCookies(request) ? cookie.getValue() : null;
    }

    /** A browser names the origin of every change, and Gate has seen that it is this server. */
    static boolean mayUseCookies(HttpServerRequest request) {
        return request.method().equals(HttpMethod.GET) || request.getHeader(HttpHeaders.ORIGIN) != null;
    }

    /** Lasts until the browser is closed. With no token, it ends now. */
    public static void remember(HttpServerRequest request, @Nullable String token) {
        // Behind a proxy that ends TLS, only the origin tells of it.
        boolean isSecure = request.isSSL()
                || String.valueOf(request.getHeader(HttpHeaders.ORIGIN)).startsWith("https:");
        Cookie cookie = Cookie.cookie(cookieName(request), token == null ? "" : token)
                .setPath("/")
                .setHttpOnly(true)
                .setSecure(isSecure)
                .setSameSite(CookieSameSite.STRICT);
        request.response().addCookie(token == null ? cookie.setMaxAge(0) : cookie);
    }

    /** The ports of a host share its cookies, and two servers would otherwise sign each other out. */
    private static String cookieName(HttpServerRequest request) {
        int port = request.authority() == null ? -1 : request.authority().port();
        return port < 0 ? "sluice" : "sluice-" + port;
    }
}
