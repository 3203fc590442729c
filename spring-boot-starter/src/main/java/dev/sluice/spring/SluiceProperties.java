package dev.sluice.spring;

import dev.sluice.HistoryLevel;
import dev.sluice.Limits;
import dev.sluice.SluiceBuilder;
import dev.sluice.ThrottleLimit;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * The settings. The properties are the interface; this type is not public, so that it can gain more.
 *
 * @param enabled Whether to run an engine.
 * @param store The store's URL, such as sqlite:data/sluice.db. Without it, the application's MongoClient or DataSource is used.
 * @param flows Where flow files are loaded from at start-up.
 * @param flowFilesWin Whether each flow file becomes the current version, even if that undoes a later publish.
 * @param requireHandlers Whether a flow whose handler is missing fails the start-up. Otherwise it is logged, as another node may have it.
 * @param concurrency How many handlers may run at once.
 * @param stepTransactions How many transactional handlers may have their transaction open at once.
 * @param lease How long the tasks of a dead node stay with it.
 * @param pollInterval How often an idle node looks for work that no hint told it of.
 * @param shutdownTimeout How long a shutdown waits for handlers before it interrupts them.
 * @param finishUpgradeTo A release, such as 0.2.0, to which the store's upgrade is finished at start-up. That shuts out earlier nodes.
 * @param secrets The values of headers that http steps write as {secret: name}.
 * @param throttles The limits that steps name as their throttle, each with a rate, a number of concurrent attempts or both.
 * @param limits Limits to change, such as flow-steps.
 */
@ConfigurationProperties("sluice")
record SluiceProperties(
        @DefaultValue("true") boolean enabled,
        @Nullable String store,
        @DefaultValue("classpath*:flows/**") List<String> flows,
        @DefaultValue("false") boolean flowFilesWin,
        @DefaultValue("false") boolean requireHandlers,
        @DefaultValue("" + DEFAULT_CONCURRENCY) int concurrency,
        @DefaultValue("4") int stepTransactions,
        @DefaultValue("30s") Duration lease,
        @DefaultValue("1s") Duration pollInterval,
        @DefaultValue("25s") Duration shutdownTimeout,
        @Nullable String finishUpgradeTo,
        @DefaultValue Mongodb mongodb,
        @DefaultValue Postgresql postgresql,
        @DefaultValue History history,
        @DefaultValue Http http,
        @DefaultValue Map<String, String> secrets,
        @DefaultValue Map<String, ThrottleLimit> throttles,
        @DefaultValue Map<Limits.Name, Integer> limits) {

    /**
     * With the application's MongoClient.
     *
     * @param database The database for Sluice's collections, which should hold nothing else.
     */
    record Mongodb(@DefaultValue("sluice") String database) {}

    /**
     * With the application's DataSource.
     *
     * @param schema The schema for Sluice's tables.
     */
    record Postgresql(@DefaultValue("sluice") String schema) {}

    /**
     * Of instances.
     *
     * @param level How much history is stored.
     * @param keep How long finished instances are kept. By default, for ever.
     */
    record History(
            @DefaultValue("full") HistoryLevel level,
            @Nullable Duration keep) {}

    /**
     * Of http steps.
     *
     * @param allow What they may call: host, or host:port.
     */
    record Http(@DefaultValue List<String> allow) {}

    Limits allLimits() {
        Limits all = Limits.defaults();
        for (Map.Entry<Limits.Name, Integer> limit : limits.entrySet()) {
            all = all.with(limit.getKey(), limit.getValue());
        }
        return all;
    }

    void applyTo(SluiceBuilder builder) {
        // The default leaves each flow a slot, where one that is set is never passed.
        if (concurrency != DEFAULT_CONCURRENCY) {
            builder.concurrency(concurrency);
        }
        builder.flowFilesWin(flowFilesWin)
                .stepTransactions(stepTransactions)
                .lease(lease)
                .pollInterval(pollInterval)
                .shutdownTimeout(shutdownTimeout)
                .historyLevel(history.level())
                .limits(allLimits());
        Optional.ofNullable(history.keep()).ifPresent(builder::keepHistory);
        Optional.ofNullable(finishUpgradeTo).ifPresent(builder::finishUpgradeTo);
        http.allow().forEach(builder::allowHttp);
        throttles.forEach(builder::throttle);
        // Spring binds the variable SLUICE_SECRETS_CRM_TOKEN as crm.token, while a flow calls it CRM_TOKEN.
        secrets.forEach(
                (name, value) -> builder.secret(name.toUpperCase(Locale.ROOT).replace('.', '_'), value));
        secrets.forEach(builder::secret);
    }

    /** The store's URL and the secrets stay out of logs. */
    @Override
    public String toString() {
        return "SluiceProperties";
    }

    private static final int DEFAULT_CONCURRENCY = 256;
}
