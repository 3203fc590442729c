package dev.sluice.server.cli;

import dev.sluice.server.serve.Server;
import dev.sluice.server.serve.Setting;
import dev.sluice.server.serve.Settings;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "serve",
        sortOptions = false,
        abbreviateSynopsis = true,
        description = "Run the engine and its HTTP API.",
        footer = "%nEach option is also a variable, such as SLUICE_POLL_INTERVAL, and a setting of the file, such as"
                + " pollInterval. An option wins over a variable, and a variable over the file.")
final class ServeCommand implements Runnable {
    @Option(
            names = "--store",
            paramLabel = "URL",
            description = "sqlite:PATH, postgresql://..., mongodb://... or memory: (default: sqlite:data/sluice.db).")
    @Nullable
    String store;

    @Option(names = "--host", paramLabel = "ADDRESS", description = "Where to listen (default: 127.0.0.1).")
    @Nullable
    String host;

    @Option(names = "--port", paramLabel = "N", description = "The port, or 0 for any that is free (default: 8080).")
    @Nullable
    String port;

    @Option(
            names = "--flows",
            paramLabel = "DIR",
            description = "Load these flow files. By default a later publish is never undone.")
    @Nullable
    String flows;

    @Option(
            names = "--flow-files-win",
            description = "Make each flow file the current version, even if that undoes a later publish.")
    boolean flowFilesWin;

    @Option(
            names = "--past",
            paramLabel = "FILE",
            description =
                    "To try Sluice out: on a store that has no flows yet, first play these stories under a clock that"
                            + " is set back.")
    @Nullable
    String past;

    @Option(names = "--concurrency", paramLabel = "N", description = "How many steps may run at once (default: 256).")
    @Nullable
    String concurrency;

    @Option(
            names = "--lease",
            paramLabel = "DURATION",
            description = "How long the tasks of a dead node stay with it (default: 30s).")
    @Nullable
    String lease;

    @Option(
            names = "--poll-interval",
            paramLabel = "DURATION",
            description = "How often an idle node looks for work (default: 1s).")
    @Nullable
    String pollInterval;

    @Option(
            names = "--shutdown-timeout",
            paramLabel = "DURATION",
            description = "How long a shutdown waits for requests, and then for steps (default: 30s).")
    @Nullable
    String shutdownTimeout;

    @Option(
            names = "--http-allow",
            paramLabel = "HOST[:PORT]",
            split = ",",
            description = "A host that http steps may call; may be repeated.")
    List<String> httpAllow = new ArrayList<>();

    @Option(
            names = "--history-level",
            paramLabel = "LEVEL",
            description = "full, or outcome for only starts, ends and incidents (default: full).")
    @Nullable
    String historyLevel;

    @Option(
            names = "--history-keep",
            paramLabel = "DURATION",
            description = "How long finished instances are kept (default: forever).")
    @Nullable
    String historyKeep;

    @Option(names = "--log-level", paramLabel = "LEVEL", description = "error, warn, info or debug (default: info).")
    @Nullable
    String logLevel;

    @Mixin
    SettingsOptions common = new SettingsOptions();

    @Override
    public void run() {
        Settings settings = common.read();
        settings.putFlag(Setting.STORE, given(store), "--store");
        settings.putFlag(Setting.HOST, given(host), "--host");
        settings.putFlag(Setting.PORT, given(port), "--port");
        settings.putFlag(Setting.FLOWS, given(flows), "--flows");
        settings.putFlag(Setting.FLOW_FILES_WIN, flowFilesWin ? List.of("true") : List.of(), "--flow-files-win");
        settings.putFlag(Setting.PAST, given(past), "--past");
        settings.putFlag(Setting.CONCURRENCY, given(concurrency), "--concurrency");
        settings.putFlag(Setting.LEASE, given(lease), "--lease");
        settings.putFlag(Setting.POLL_INTERVAL, given(pollInterval), "--poll-interval");
        settings.putFlag(Setting.SHUTDOWN_TIMEOUT, given(shutdownTimeout), "--shutdown-timeout");
        settings.putFlag(Setting.HISTORY_LEVEL, given(historyLevel), "--history-level");
        settings.putFlag(Setting.HISTORY_KEEP, given(historyKeep), "--history-keep");
        settings.putFlag(Setting.HTTP_ALLOW, httpAllow, "--http-allow");
        settings.putFlag(Setting.LOG_LEVEL, given(logLevel), "--log-level");
        new Server(settings).run();
    }

    private static List<String> given(@Nullable String value) {
        return value == null ? List.of() : List.of(value);
    }
}
