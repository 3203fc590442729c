package dev.sluice;

import dev.sluice.internal.api.Engine;
import dev.sluice.internal.runtime.NodeSettings;
import dev.sluice.internal.store.StoreSource;
import dev.sluice.internal.store.StoreUrls;
import java.time.Duration;
import java.time.InstantSource;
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
        if (settings.handlers.putIfAbsent(name, handler) != null) {
            throw new IllegalArgumentException("There is already a handler named " + name);
        }
        return this;
    }

    /** Sets how many handlers may run at once; 256 by default. */
    public SluiceBuilder concurrency(int handlers) {
        if (handlers < 1) {
            throw new IllegalArgumentException("Concurrency must be at least 1, but is " + handlers);
        }
        settings.concurrency = handlers;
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

    /** Opens the store, brings its schema up to date and begins to work. */
    public Sluice start() {
        if (store == null) {
            throw new IllegalStateException("No store is set: call store(\"sqlite:PATH\") or store(\"memory:\")");
        }
        return Engine.start(store, settings.copy());
    }

    private static Duration positive(String what, Duration duration) {
        if (duration.toMillis() < 1) {
            throw new IllegalArgumentException("The " + what + " must be at least 1 ms, but is " + duration);
        }
        return duration;
    }
}
