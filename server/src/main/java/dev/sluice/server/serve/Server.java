package dev.sluice.server.serve;

import dev.sluice.FlowFile;
import dev.sluice.HistoryLevel;
import dev.sluice.Limits;
import dev.sluice.Sluice;
import dev.sluice.SluiceBuilder;
import dev.sluice.SluiceException;
import dev.sluice.SluiceException.Code;
import dev.sluice.Source;
import dev.sluice.Store;
import dev.sluice.internal.api.FlowFiles;
import dev.sluice.internal.api.Internals;
import dev.sluice.internal.flow.Reach;
import dev.sluice.internal.format.FlowReader;
import dev.sluice.internal.store.StoreUrls;
import dev.sluice.server.access.OidcSettings;
import dev.sluice.server.access.Tokens;
import dev.sluice.server.http.Node;
import dev.sluice.server.observe.Observability;
import dev.sluice.server.wire.Scalars;
import io.quarkus.runtime.Quarkus;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.UnknownHostException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Starts a server. All that can be checked is checked before the store is touched. */
public final class Server {
    private static final Logger LOG = LoggerFactory.getLogger(Server.class);
    private static final String DEFAULT_STORE = "sqlite:data/sluice.db";
    private static final Duration DEFAULT_SHUTDOWN_TIMEOUT = Duration.ofSeconds(30);

    private static final int DEFAULT_OPEN_REQUESTS = 1_000;

    private enum LogLevel {
        ERROR,
        WARN,
        INFO,
        DEBUG
    }

    private final Settings settings;

    public Server(Settings settings) {
        this.settings = settings;
    }

    public static String storeUrl(Settings settings) {
        return settings.get(Setting.STORE, url -> url).orElse(DEFAULT_STORE);
    }

    /** Serves until the process is told to end. */
    public void run() {
        Limits limits = settings.limits();
        Store store = settings.get(Setting.STORE, StoreUrls::resolve).orElseGet(() -> StoreUrls.resolve(DEFAULT_STORE));
        SluiceBuilder builder = builder(limits).store(store);
        String host = settings.get(Setting.HOST, text -> text).orElse("127.0.0.1");
        InetAddress address = settings.get(Setting.HOST, Server::resolve).orElseGet(() -> resolve(host));
        int port = settings.get(Setting.PORT, text -> new InetSocketAddress(address, Scalars.integer(text)).getPort())
                .orElse(8080);
        LogLevel logLevel = settings.get(Setting.LOG_LEVEL, text -> Scalars.constant(LogLevel.class, text))
                .orElse(LogLevel.INFO);
        Duration shutdownTimeout =
                settings.get(Setting.SHUTDOWN_TIMEOUT, Scalars::duration).orElse(DEFAULT_SHUTDOWN_TIMEOUT);
        int requestBytes = requestBytes(limits);
        int openRequests = settings.get(Setting.OPEN_REQUESTS, Server::positive).orElse(DEFAULT_OPEN_REQUESTS);
        Optional<Tls> tls = Tls.read(settings);
        Optional<OidcSettings> provider = ProviderSettings.read(settings);
        List<FlowFile> flows =
                settings.get(Setting.FLOWS, Path::of).map(FlowFiles::under).orElse(List.of());
        FlowFiles.readAll(new FlowReader(limits), flows);
        Optional<Past> past = settings.get(Setting.PAST, file -> Past.read(Path.of(file)));
        Map<String, Source> sources = ConnectorSettings.addTo(builder, settings);
        ThrottleSettings.addTo(builder, settings);
        DaprSettings dapr = new DaprSettings(settings, sources);
        Observability observability = new Observability(TracingSettings.read(settings));
        checkTemporaryFolder();
        if (address.isLoopbackAddress()) {
            checkFree(address, port);
        }

        // Gate makes the same check, and answers with a problem document.
        System.setProperty("vertx.disableURIValidation", "true");
        System.setProperty("quarkus.http.host", address.getHostAddress());
        System.setProperty("quarkus.http.port", String.valueOf(port));
        System.setProperty("quarkus.log.category.\"dev.sluice\".level", logLevel.name());
        tls.ifPresent(files -> files.listenOn(port));
        past.ifPresent(stories -> stories.playOn(store, limits, flows));
        try (Sluice sluice = builder.flows(flows).openTelemetry(observability).build()) {
            Tokens tokens = new Tokens(
                    Internals.of(sluice).node().store,
                    provider.isPresent()
                            ? Tokens.Without.SIGNED_IN
                            : address.isLoopbackAddress() ? Tokens.Without.ANYONE : Tokens.Without.NOBODY);
            if (!address.isLoopbackAddress()) {
                if (provider.isEmpty()) {
                    requireToken(tokens, host);
                }
                checkFree(address, port);
            }
            LOG.info("Using {} (from {})", store, settings.originOf(Setting.STORE));
            Node.serve(new Node(
                    sluice,
                    address,
                    host,
                    tls.isPresent(),
                    tokens,
                    provider,
                    limits,
                    requestBytes,
                    openRequests,
                    shutdownTimeout,
                    sources,
                    observability,
                    dapr.open(sluice, tls)));
            Quarkus.run(Listening.class);
        }
    }

    private SluiceBuilder builder(Limits limits) {
        SluiceBuilder builder = Sluice.builder().limits(limits).shutdownTimeout(DEFAULT_SHUTDOWN_TIMEOUT);
        settings.forEach(Setting.FLOW_FILES_WIN, text -> builder.flowFilesWin(Scalars.truth(text)));
        settings.forEach(Setting.CONCURRENCY, text -> builder.concurrency(Scalars.integer(text)));
        settings.forEach(Setting.LEASE, text -> builder.lease(Scalars.duration(text)));
        settings.forEach(Setting.POLL_INTERVAL, text -> builder.pollInterval(Scalars.duration(text)));
        settings.forEach(Setting.SHUTDOWN_TIMEOUT, text -> builder.shutdownTimeout(Scalars.duration(text)));
        settings.forEach(
                Setting.HISTORY_LEVEL, text -> builder.historyLevel(Scalars.constant(HistoryLevel.class, text)));
        settings.forEach(Setting.HISTORY_KEEP, text -> {
            if (!text.equalsIgnoreCase("forever")) {
                builder.keepHistory(Scalars.duration(text));
            }
        });
        settings.forEach(Setting.HTTP_ALLOW, builder::allowHttp);
        settings.secrets().forEach(builder::secret);
        return builder;
    }

    /** By default, twice the most that a request can carry, which leaves room for white space and escapes. */
    private int requestBytes(Limits limits) {
        long content =
                Math.max(limits.get(Limits.Name.INSTANCE_VARIABLES_BYTES), limits.get(Limits.Name.FLOW_FILE_BYTES));
        return settings.get(Setting.REQUEST_BYTES, Server::positive)
                .orElse(Math.clamp(2 * content, 1, Integer.MAX_VALUE));
    }

    private static int positive(String text) {
        int value = Scalars.integer(text);
        if (value < 1) {
            throw new IllegalArgumentException("must be at least 1, but is " + value);
        }
        return value;
    }

    static InetAddress resolve(String host) {
        try {
            return InetAddress.getByName(host);
        } catch (UnknownHostException e) {
            throw new IllegalArgumentException("'" + host + "' is not a known host name or an address", e);
        }
    }

    private static void requireToken(Tokens tokens, String host) {
        if (tokens.list(Reach.ALL).isEmpty()) {
            throw new SluiceException(
                    Code.BAD_REQUEST,
                    "The store has no token, so anyone who reaches " + host + " could do everything. First run: "
                            + "sluice token create NAME --role admin --store URL");
        }
    }

    /** The HTTP server unpacks the console there. */
    private static void checkTemporaryFolder() {
        Path folder = Path.of(System.getProperty("java.io.tmpdir"));
        if (!Files.isDirectory(folder) || !Files.isWritable(folder)) {
            throw new SluiceException(
                    Code.BAD_REQUEST,
                    "The server needs a folder for temporary files, but cannot write to " + folder
                            + ". Name another with SLUICE_JAVA_OPTS=-Djava.io.tmpdir=FOLDER");
        }
    }

    private static void checkFree(InetAddress address, int port) {
        try {
            new ServerSocket(port, 1, address).close();
        } catch (IOException e) {
            throw new SluiceException(
                    Code.BAD_REQUEST,
                    "Cannot listen on " + address.getHostAddress() + ", port " + port + ": " + e.getMessage()
                            + ". Choose another with --host or --port",
                    e);
        }
    }
}
