package dev.sluice.server.serve;

import dev.sluice.Limits;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A setting, by its place in the file, such as {@code http.allow}. Its variable is then {@code SLUICE_HTTP_ALLOW}. */
public record Setting(String name, boolean isList) {
    public static final Setting STORE = single("store");
    public static final Setting HOST = single("host");
    public static final Setting PORT = single("port");
    public static final Setting FLOWS = single("flows");
    public static final Setting FLOW_FILES_WIN = single("flowFilesWin");
    public static final Setting PAST = single("past");
    public static final Setting CONCURRENCY = single("concurrency");
    public static final Setting LEASE = single("lease");
    public static final Setting POLL_INTERVAL = single("pollInterval");
    public static final Setting SHUTDOWN_TIMEOUT = single("shutdownTimeout");
    public static final Setting LOG_LEVEL = single("logLevel");
    public static final Setting HISTORY_LEVEL = single("history.level");
    public static final Setting HISTORY_KEEP = single("history.keep");
    public static final Setting HTTP_ALLOW = new Setting("http.allow", true);
    static final Setting DAPR_HOST = single("dapr.host");
    static final Setting DAPR_WORKFLOW_PORT = single("dapr.workflowPort");
    static final Setting DAPR_API_TOKEN = single("dapr.apiToken");
    static final Setting DAPR_APP_PORT = single("dapr.appPort");
    static final Setting DAPR_APP_TOKEN = single("dapr.appToken");
    static final Setting DAPR_ACTOR = single("dapr.actor");
    static final Setting DAPR_SIDECAR = single("dapr.sidecar");
    static final Setting TLS_CERTIFICATE = single("tls.certificate");
    static final Setting TLS_KEY = single("tls.key");
    static final Setting OIDC_ISSUER = single("oidc.issuer");
    static final Setting OIDC_CLIENT_ID = single("oidc.clientId");
    static final Setting OIDC_CLIENT_SECRET = single("oidc.clientSecret");
    static final Setting OIDC_AUDIENCE = single("oidc.audience");
    static final Setting OIDC_PUBLIC_URL = single("oidc.publicUrl");
    static final Setting OIDC_NAME_CLAIM = single("oidc.nameClaim");
    static final Setting OIDC_GROUPS_CLAIM = single("oidc.groupsClaim");
    static final Setting OIDC_SCOPES = new Setting("oidc.scopes", true);
    static final Setting OPEN_REQUESTS = single("limits.openRequests");
    static final Setting TRACING_OTLP = single("tracing.otlp");
    static final Setting TRACING_HEADERS = new Setting("tracing.headers", true);
    static final Setting TRACING_ZIPKIN = single("tracing.zipkin");
    static final Setting TRACING_SAMPLE = single("tracing.sample");
    static final Setting TRACING_SERVICE = single("tracing.service");
    static final Setting REQUEST_BYTES = single("limits.requestBytes");

    /** The section whose names are the operator's own. */
    static final String SECRETS = "secrets";

    static final List<Setting> ALL = Stream.concat(
                    Stream.of(
                            STORE,
                            HOST,
                            PORT,
                            FLOWS,
                            FLOW_FILES_WIN,
                            PAST,
                            CONCURRENCY,
                            LEASE,
                            POLL_INTERVAL,
                            SHUTDOWN_TIMEOUT,
                            LOG_LEVEL,
                            HISTORY_LEVEL,
                            HISTORY_KEEP,
                            HTTP_ALLOW,
                            TRACING_OTLP,
                            TRACING_HEADERS,
                            TRACING_ZIPKIN,
                            TRACING_SAMPLE,
                            TRACING_SERVICE,
                            DAPR_HOST,
                            DAPR_WORKFLOW_PORT,
                            DAPR_API_TOKEN,
                            DAPR_APP_PORT,
                            DAPR_APP_TOKEN,
                            DAPR_ACTOR,
                            DAPR_SIDECAR,
                            TLS_CERTIFICATE,
                            TLS_KEY,
                            OIDC_ISSUER,
                            OIDC_CLIENT_ID,
                            OIDC_CLIENT_SECRET,
                            OIDC_AUDIENCE,
                            OIDC_PUBLIC_URL,
                            OIDC_NAME_CLAIM,
                            OIDC_GROUPS_CLAIM,
                            OIDC_SCOPES,
                            REQUEST_BYTES,
                            OPEN_REQUESTS),
                    Arrays.stream(Limits.Name.values()).map(Setting::of))
            .toList();

    static Setting of(Limits.Name limit) {
        String words = limit.name().toLowerCase(Locale.ROOT);
        return single("limits."
                + Pattern.compile("_(.)")
                        .matcher(words)
                        .replaceAll(next -> next.group(1).toUpperCase(Locale.ROOT)));
    }

    static Optional<Setting> named(String name) {
        return ALL.stream().filter(setting -> setting.name.equals(name)).findFirst();
    }

    /** The names directly under a prefix such as {@code limits.}, or the empty one. */
    static List<String> namesUnder(String prefix) {
        return ALL.stream()
                .map(Setting::name)
                .filter(name -> name.startsWith(prefix))
                .map(name -> name.substring(prefix.length()).replaceAll("\\..*", ""))
                .distinct()
                .toList();
    }

    String variable() {
        return "SLUICE_"
                + name.replaceAll("([a-z])([A-Z])", "$1_$2").replace('.', '_').toUpperCase(Locale.ROOT);
    }

    /** For an image to set, since it gives way to a file that the operator mounts. */
    String defaultVariable() {
        return variable().replaceFirst("_", "_DEFAULT_");
    }

    private static Setting single(String name) {
        return new Setting(name, false);
    }
}
