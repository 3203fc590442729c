package dev.sluice.internal.http;

import java.math.BigInteger;
import java.net.InetAddress;
import java.net.URI;
import java.net.UnknownHostException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.hc.client5.http.auth.AuthScope;
import org.apache.hc.client5.http.auth.Credentials;
import org.apache.hc.client5.http.auth.CredentialsProvider;
import org.apache.hc.client5.http.auth.UsernamePasswordCredentials;
import org.apache.hc.client5.http.impl.routing.SystemDefaultRoutePlanner;
import org.apache.hc.core5.http.HttpException;
import org.apache.hc.core5.http.HttpHost;
import org.apache.hc.core5.http.protocol.HttpContext;
import org.jspecify.annotations.Nullable;

/** Chooses a proxy by Java's settings or, if none of those names one, by the variables that curl reads. */
final class Proxies extends SystemDefaultRoutePlanner implements CredentialsProvider {
    private static final Pattern NETWORK = Pattern.compile("(\\d+(?:\\.\\d+){3}|[\\da-f]*:[\\da-f:]*)/(\\d{1,3})");
    private static final Pattern ADDRESS = Pattern.compile("\\d+(?:\\.\\d+){3}|[\\da-f]*:[\\da-f:]*");

    private final Map<String, String> environment;

    Proxies(Map<String, String> environment) {
        super(null);
        this.environment = environment;
    }

    @Override
    protected @Nullable HttpHost determineProxy(HttpHost target, HttpContext context) throws HttpException {
        String scheme = target.getSchemeName();
        URI proxy = System.getProperty(scheme + ".proxyHost") == null ? proxyFor(scheme) : null;
        if (proxy == null) {
            return super.determineProxy(target, context);
        }
        boolean exempt = Stream.of(variable("no_proxy").toLowerCase(Locale.ROOT).split("[,\\s]+"))
                .anyMatch(entry -> covers(entry, target));
        return exempt ? null : hostOf(proxy);
    }

    /** Only a proxy is ever given any, and only when it asks. */
    @Override
    public @Nullable Credentials getCredentials(AuthScope scope, HttpContext context) {
        for (String scheme : List.of("http", "https")) {
            String host = System.getProperty(scheme + ".proxyHost");
            String user = System.getProperty(scheme + ".proxyUser");
            if (user != null
                    && scope.getHost().equalsIgnoreCase(host)
                    && scope.getPort() == Integer.getInteger(scheme + ".proxyPort", scheme.equals("http") ? 80 : 443)) {
                return new UsernamePasswordCredentials(
                        user, System.getProperty(scheme + ".proxyPassword", "").toCharArray());
            }
            URI proxy = host == null ? proxyFor(scheme) : null;
            if (proxy != null
                    && proxy.getUserInfo() != null
                    && scope.getHost().equalsIgnoreCase(proxy.getHost())
                    && scope.getPort() == hostOf(proxy).getPort()) {
                String[] parts = proxy.getUserInfo().split(":", 2);
                return new UsernamePasswordCredentials(parts[0], (parts.length > 1 ? parts[1] : "").toCharArray());
            }
        }
        return null;
    }

    private @Nullable URI proxyFor(String scheme) {
        String name = variable(scheme + "_proxy").isEmpty() ? "all_proxy" : scheme + "_proxy";
        String value = variable(name);
        try {
            return value.isEmpty() ? null : Urls.parse(value.contains("://") ? value : "http://" + value);
        } catch (IllegalArgumentException e) {
            // Its value may hold a password, so neither it nor the cause is passed on.
            throw new IllegalArgumentException(name.toUpperCase(Locale.ROOT) + " is not the URL of an HTTP proxy");
        }
    }

    private static HttpHost hostOf(URI proxy) {
        int usual = proxy.getScheme().equalsIgnoreCase("https") ? 443 : 80;
        return new HttpHost(proxy.getScheme(), proxy.getHost(), proxy.getPort() < 0 ? usual : proxy.getPort());
    }

    private String variable(String name) {
        return environment
                .getOrDefault(name, environment.getOrDefault(name.toUpperCase(Locale.ROOT), ""))
                .strip();
    }

    /** An entry is {@code *}, a network, or a host with all below it, which may have a port. */
    private static boolean covers(String entry, HttpHost target) {
        String host = target.getHostName().toLowerCase(Locale.ROOT).replaceAll("[\\[\\]]", "");
        Matcher network = NETWORK.matcher(entry);
        if (network.matches()) {
            return ADDRESS.matcher(host).matches()
                    && isWithin(host, network.group(1), Integer.parseInt(network.group(2)));
        }
        int port =
                target.getPort() > 0 ? target.getPort() : target.getSchemeName().equals("https") ? 443 : 80;
        String name = entry.replaceAll("^\\*?\\.|[\\[\\]]", "");
        return entry.equals("*")
                || Stream.of(host, host + ":" + port).anyMatch(each -> each.equals(name) || each.endsWith("." + name));
    }

    /** Both are written as numbers, so no name is looked up. */
    private static boolean isWithin(String address, String network, int bits) {
        try {
            byte[] first = InetAddress.getByName(address).getAddress();
            byte[] second = InetAddress.getByName(network).getAddress();
            return first.length == second.length
                    && new BigInteger(1, first).xor(new BigInteger(1, second)).bitLength() <= first.length * 8 - bits;
        } catch (UnknownHostException malformed) {
            return false;
        }
    }
}
