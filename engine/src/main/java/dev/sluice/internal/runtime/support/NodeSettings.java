package dev.sluice.internal.runtime.support;

import dev.sluice.FlowFile;
import dev.sluice.Handler;
import dev.sluice.HistoryLevel;
import dev.sluice.Limits;
import dev.sluice.Sink;
import dev.sluice.Source;
import dev.sluice.internal.flow.FlowDefinition;
import dev.sluice.internal.format.FlowReader;
import dev.sluice.internal.state.throttle.ThrottleState;
import io.opentelemetry.api.OpenTelemetry;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** What {@code SluiceBuilder} collects. A node has a copy of its own. */
public final class NodeSettings {
    /** The handler that every node has. */
    public static final String LOG_HANDLER = "log";

    /** The test kit adds to these while the node runs. */
    public final Map<String, Handler> handlers = new ConcurrentHashMap<>();

    public final List<FlowFile> flows = new ArrayList<>();
    public boolean flowFilesWin;
    public final List<String> allowedHosts = new ArrayList<>();
    public final Map<String, String> secrets = new HashMap<>();
    public final Map<String, Source> sources = new TreeMap<>();
    public final Map<String, Sink> sinks = new TreeMap<>();
    public final Map<String, List<String>> sinkTypes = new TreeMap<>();
    public final Map<String, ThrottleState.Limit> throttles = new TreeMap<>();
    public HistoryLevel historyLevel = HistoryLevel.FULL;
    public @Nullable Duration keepHistory;
    public @Nullable OpenTelemetry openTelemetry;
    public int concurrency = 256;

    /** It was set, and so may be all that something outside can take. */
    public boolean isConcurrencyStrict;

    public int stepTransactions = 4;

    /** The handlers that are known to ask for their step's transaction, which an inline step does not have. */
    public final Set<String> neverInline = ConcurrentHashMap.newKeySet();

    public Duration lease = Duration.ofSeconds(30);
    public Duration pollInterval = Duration.ofSeconds(1);
    public Duration shutdownTimeout = Duration.ofSeconds(30);
    public Limits limits = Limits.defaults();
    public @Nullable InstantSource clock;
    public boolean finishesUpgrade;
    /** The test kit sets it, as its clock stands still while a handler runs. */
    public boolean timeLimitsGoByRealTime;

    /** Reads a published version. The simulation's nodes share one that reads each only once. */
    public Function<String, FlowDefinition> storedFlows = new FlowReader(Limits.defaults())::readStored;

    public NodeSettings copy() {
        NodeSettings copy = new NodeSettings();
        copy.handlers.putAll(handlers);
        copy.flows.addAll(flows);
        copy.flowFilesWin = flowFilesWin;
        copy.allowedHosts.addAll(allowedHosts);
        copy.secrets.putAll(secrets);
        copy.sources.putAll(sources);
        copy.sinks.putAll(sinks);
        copy.sinkTypes.putAll(sinkTypes);
        copy.throttles.putAll(throttles);
        copy.historyLevel = historyLevel;
        copy.keepHistory = keepHistory;
        copy.openTelemetry = openTelemetry;
        copy.concurrency = concurrency;
        copy.isConcurrencyStrict = isConcurrencyStrict;
        copy.stepTransactions = stepTransactions;
        copy.lease = lease;
        copy.pollInterval = pollInterval;
        copy.shutdownTimeout = shutdownTimeout;
        copy.limits = limits;
        copy.clock = clock;
        copy.timeLimitsGoByRealTime = timeLimitsGoByRealTime;
        copy.finishesUpgrade = finishesUpgrade;
        copy.storedFlows = storedFlows;
        return copy;
    }
}
