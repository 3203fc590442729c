package dev.sluice.spring;

import dev.sluice.FlowFile;
import dev.sluice.Handler;
import dev.sluice.Sluice;
import dev.sluice.SluiceBuilder;
import dev.sluice.Store;
import dev.sluice.TaskContext;
import dev.sluice.internal.api.Internals;
import io.opentelemetry.api.OpenTelemetry;
import java.io.IOException;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnProperty;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.context.ApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Import;

/** Makes the {@link Sluice} bean. It is public so that it can be excluded by name. */
@AutoConfiguration(
        afterName = {
            "org.springframework.boot.autoconfigure.jdbc.DataSourceAutoConfiguration",
            "org.springframework.boot.autoconfigure.mongo.MongoAutoConfiguration",
            "org.springframework.boot.jdbc.autoconfigure.DataSourceAutoConfiguration",
            "org.springframework.boot.mongodb.autoconfigure.MongoAutoConfiguration"
        })
@ConditionalOnProperty(name = "sluice.enabled", matchIfMissing = true)
@EnableConfigurationProperties(SluiceProperties.class)
@Import({
    ApplicationStores.OnMongo.class,
    ApplicationStores.OnPostgres.class,
    SpringTransactions.Configured.class,
    Health.OfBoot3.class,
    Health.OfBoot4.class,
    MicrometerMeters.Configured.class
})
public final class SluiceAutoConfiguration {

    SluiceAutoConfiguration() {}

    @Bean
    @ConditionalOnMissingBean
    Sluice sluice(
            SluiceProperties properties,
            ApplicationContext context,
            ObjectProvider<Store> ownStore,
            ObjectProvider<ApplicationStores.Offer> offers,
            ObjectProvider<OpenTelemetry> telemetry,
            ObjectProvider<SluiceCustomizer> customizers)
            throws IOException {
        SluiceBuilder builder = Sluice.builder();
        String url = Objects.requireNonNullElse(properties.store(), "");
        if (!url.isEmpty()) {
            builder.store(url);
        } else {
            builder.store(ownStore.getIfAvailable(() -> ApplicationStores.theOnly(offers)));
        }
        properties.applyTo(builder);
        telemetry.ifUnique(builder::openTelemetry);
        List<String> transactional = List.of(context.getBeanNamesForType(TransactionalHandler.class, true, false));
        if (!transactional.isEmpty() && !url.isEmpty() && !url.equals("memory:")) {
            throw new IllegalStateException(
                    "The handler " + transactional.getFirst()
                            + " is transactional, so Sluice must use the application's own DataSource or MongoClient. Remove sluice.store");
        }
        // A handler may itself need the engine, so it is looked up when it is called.
        for (String name : context.getBeanNamesForType(Handler.class, true, false)) {
            Handler handler = task -> run(context.getBean(name, Handler.class), task, context);
            builder.handler(name, handler);
            for (String alias : context.getAliases(name)) {
                builder.handler(alias, handler);
            }
        }
        List<FlowFile> flows = FlowResources.find(context, properties.flows());

        customizers.orderedStream().forEach(customizer -> customizer.customize(builder));
        Sluice sluice = builder.build();
        Internals.of(sluice).node().settings.neverInline.addAll(transactional);
        try {
            MissingHandlers missing = new MissingHandlers(sluice, flows);
            // Before the files are published, or a release that cannot start would still change the flows of all nodes.
            if (properties.requireHandlers()) {
                missing.refuseFiles();
            }
            sluice.flows().load(flows);
            missing.warnOfCurrentVersions();
        } catch (RuntimeException e) {
            sluice.close();
            throw e;
        }
        return sluice;
    }

    @Bean
    SluiceLifecycle sluiceLifecycle(Sluice sluice) {
        return new SluiceLifecycle(sluice);
    }

    private static @Nullable Object run(Handler handler, TaskContext task, ApplicationContext context)
            throws Exception {
        return handler instanceof TransactionalHandler
                ? context.getBean(SpringTransactions.class).inStep(task, handler)
                : handler.handle(task);
    }
}
