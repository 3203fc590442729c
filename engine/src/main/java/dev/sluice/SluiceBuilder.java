package dev.sluice;

import dev.sluice.internal.api.Engine;
import dev.sluice.internal.api.FlowFiles;
import dev.sluice.internal.api.ThrottlesApi;
import dev.sluice.internal.runtime.support.NodeSettings;
import dev.sluice.internal.store.StoreSource;
import dev.sluice.internal.store.StoreUrls;
import dev.sluice.internal.store.row.StoreFormat;
import io.opentelemetry.api.OpenTelemetry;
import java.nio.file.Path;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The settings of a node. Only the store must be given. */
public final class SluiceBuilder {
    private final NodeSettings settings = new NodeSettings();
    private @Nullable StoreSource store;

    SluiceBuilder() {}

    /** Sets the store: {@code memory:}, {@code sqlite:PATH}, {@code postgresql://…} or {@code mongodb://…}. */
    public SluiceBuilder store(String url) {
        return store(StoreUrls.resolve(url));
    }

    public SluiceBuilder store(Store store) {
        if (!(store instanceof StoreSource source)) {
            throw new IllegalArgumentException(store.getClass().getName() + " is not one of Sluice's stores");
        }
        this.store = source;
        return this;
    }

    /** Lets this node run the {@code task} steps that name the handler. */
    public SluiceBuilder handler(String name, Handler handler) {
        add("handler", settings.handlers, name, handler);
        return this;
    }

    /** Has flows loaded as {@link Flows#load(Path)} would, before any source starts: an event that no flow wants is lost. */
    public SluiceBuilder flows(Path fileOrFolder) {
        return flows(FlowFiles.under(fileOrFolder));
    }

    public SluiceBuilder flows(List<FlowFile> files) {
        settings.flows.addAll(files);
        return this;
    }

    /**
     * Has a flow file that is loaded always become the current version, even if an earlier version had its content, as after
     * a revert in version control. Each start then undoes whatever was published in another way. Off by default.
     */
    public SluiceBuilder flowFilesWin(boolean win) {
        settings.flowFilesWin = win;
        return this;
    }

    /** Has the node start the source, and close it before it stops. */
    public SluiceBuilder source(String name, Source source) {
        add("source", settings.sources, name, source);
        return this;
    }

    /**
     * Has events kept for the sink, by every node, from the first start of a node that has it. The node closes it.
     *
     * @param types those that it takes, such as {@code instance.finished} or {@code flow.*}; all if none is given
     */
    public SluiceBuilder sink(String name, Sink sink, String... types) {
        add("sink", settings.sinks, name, sink);
        settings.sinkTypes.put(name, List.of(types));
        return this;
    }

    /**
     * Has the throttle {@linkplain Throttles#set set} as the store is opened, if this is not the limit that a node's settings
     * last gave it. What an operator has set since thus outlasts a restart.
     */
    public SluiceBuilder throttle(String name, ThrottleLimit limit) {
        add("throttle", settings.throttles, name, ThrottlesApi.checked(name, limit));
        return this;
    }

    public SluiceBuilder historyLevel(HistoryLevel level) {
        settings.historyLevel = level;
        return this;
    }

    /** Has instances erased, with their history, this long after they finish. By default they are kept for ever. */
    public SluiceBuilder keepHistory(Duration duration) {
        settings.keepHistory = positive("time to keep history", duration);
        return this;
    }

    /** Has traces and metrics reported. */
    public SluiceBuilder openTelemetry(OpenTelemetry openTelemetry) {
        settings.openTelemetry = openTelemetry;
        return this;
    }

    /** Sets how many handlers may run at once. By default it is 256, and one more for each flow that has none running. */
    public SluiceBuilder concurrency(int handlers) {
        if (handlers < 1) {
            throw new IllegalArgumentException("Concurrency must be at least 1, but is " + handlers);
        }
        settings.concurrency = handlers;
        settings.isConcurrencyStrict = true;
        return this;
    }

    /** Sets how many handlers may have their {@linkplain TaskContext#transaction step's transaction} open at once; 4 by default. */
    public SluiceBuilder stepTransactions(int most) {
        if (most < 1) {
            throw new IllegalArgumentException("Step transactions must be at least 1, but are " + most);
        }
        settings.stepTransactions = most;
        return this;
    }

    /** Sets how long the tasks of a node that has died stay with it; 30 seconds by default. */
    public SluiceBuilder lease(Duration lease) {
        settings.lease = positive("lease", lease);
        return this;
    }

    /** Sets how long an idle node goes without looking for work that no hint told it of; 1 second by default. */
    public SluiceBuilder pollInterval(Duration interval) {
        settings.pollInterval = positive("poll interval", interval);
        return this;
    }

    /** Sets how long {@link Sluice#close} waits for handlers before it interrupts them; 30 seconds by default. */
    public SluiceBuilder shutdownTimeout(Duration timeout) {
        settings.shutdownTimeout = positive("shutdown timeout", timeout);
        return this;
    }

    /** Replaces the database's clock, which nodes otherwise share, with another: for tests. */
    public SluiceBuilder clock(InstantSource clock) {
        settings.clock = clock;
        return this;
    }

    public SluiceBuilder limits(Limits limits) {
        settings.limits = limits;
        return this;
    }

    /** Lets {@code http} steps call a host, given as {@code host} (ports 80 and 443) or {@code host:port}. */
    public SluiceBuilder allowHttp(String host) {
        settings.allowedHosts.add(host);
        return this;
    }

    /** Gives the value that an {@code http} step's header gets for {@code {secret: name}}. */
    public SluiceBuilder secret(String name, String value) {
        settings.secrets.put(name, value);
        return this;
    }

    /**
     * Has the store's upgrade {@linkplain Upgrade#finish finished} as it is opened, before flows are loaded. That shuts out
     * any earlier node that still runs. The release is named, as {@code 0.2.0}, so that a setting that is left in place
     * does not finish the next upgrade too.
     */
    public SluiceBuilder finishUpgradeTo(String release) {
        settings.finishesUpgrade = StoreFormat.ofRelease(release) == StoreFormat.NEWEST;
        return this;
    }

    /** Opens the store, brings its schema up to date and begins to work. */
    public Sluice start() {
        Sluice sluice = build();
        try {
            sluice.start();
        } catch (RuntimeException e) {
            sluice.close();
            throw e;
        }
        return sluice;
    }

    /**
     * Opens the store and loads the flows, but takes no work until {@link Sluice#start}: for a container whose handlers are
     * not ready yet. The node can be called meanwhile.
     */
    public Sluice build() {
        if (store == null) {
            throw new IllegalStateException("No store is set: call store(\"sqlite:PATH\") or store(\"memory:\")");
        }
        return Engine.open(store, settings.copy());
    }

    private static <T> void add(String what, Map<String, T> byName, String name, T added) {
        if (byName.putIfAbsent(name, added) != null) {
            throw new IllegalArgumentException("There is already a " + what + " named " + name);
        }
    }

    private static Duration positive(String what, Duration duration) {
        if (duration.toMillis() < 1) {
            throw new IllegalArgumentException("The " + what + " must be at least 1 ms, but is " + duration);
        }
        return duration;
    }
}
