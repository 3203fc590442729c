package dev.sluice.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.mongodb.client.MongoClient;
import com.mongodb.client.MongoClients;
import com.sun.net.httpserver.HttpServer;
import dev.sluice.Flow;
import dev.sluice.FlowFile;
import dev.sluice.Handler;
import dev.sluice.InFlight;
import dev.sluice.Instance;
import dev.sluice.Limits;
import dev.sluice.Sluice;
import dev.sluice.TaskContext;
import dev.sluice.Throttle;
import dev.sluice.kikwi.KikwiImporter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.binder.MeterBinder;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.locks.LockSupport;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.postgresql.ds.PGSimpleDataSource;
import org.springframework.boot.actuate.health.HealthIndicator;
import org.springframework.boot.actuate.health.Status;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.test.context.FilteredClassLoader;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.context.ApplicationContext;
import org.springframework.core.env.SystemEnvironmentPropertySource;

@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
@ExtendWith(OutputCaptureExtension.class)
class StarterTest {

    /** It needs the engine that needs it, and uses that while it is being made. */
    static final class Greeter implements Handler {
        final String early;
        final boolean wasReady;

        Greeter(Sluice sluice) {
            early = sluice.instances().start("greet", Map.of()).id();
            wasReady = sluice.isReady();
        }

        @Override
        public Object handle(TaskContext task) {
            return "hello";
        }
    }

    private final ApplicationContextRunner bare =
            new ApplicationContextRunner().withConfiguration(AutoConfigurations.of(SluiceAutoConfiguration.class));
    private final ApplicationContextRunner withHandler = bare.withBean("greeter", Greeter.class);
    private final ApplicationContextRunner inMemory = withHandler.withPropertyValues("sluice.store=memory:");

    @Test
    void flowsAreLoadedAndHandlersRunOnceTheContextIsReady() {
        Sluice[] engine = new Sluice[1];
        inMemory.run(context -> {
            engine[0] = context.getBean(Sluice.class);
            assertThat(engine[0].flows().list()).extracting(Flow::key).containsExactly("greet", "imported");
            assertThat(context.getBean(Greeter.class).wasReady).isFalse();
            assertGreets(context);
            assertThat(context.getBean(HealthIndicator.class).health().getStatus())
                    .isEqualTo(Status.UP);

            MeterRegistry registry = new SimpleMeterRegistry();
            context.getBean(MeterBinder.class).bindTo(registry);
            assertThat(registry.get("sluice.flow.instances")
                            .tags("flow", "greet", "state", "completed")
                            .gauge()
                            .value())
                    .isEqualTo(1);
        });
        assertThat(engine[0].isReady()).isFalse();
    }

    @Test
    void aMissingHandlerIsReportedByName(CapturedOutput log) {
        String report = "Flow greet needs the handler greeter at step greet";
        bare.withPropertyValues("sluice.store=memory:")
                .run(context -> assertThat(context).hasNotFailed());
        assertThat(log).contains(report);
        bare.withPropertyValues("sluice.store=memory:", "sluice.require-handlers=true")
                .run(context -> assertThat(context).getFailure().hasMessageContaining(report));
    }

    @Test
    void aReleaseThatLacksAHandlerPublishesNothing(@TempDir Path folder) {
        String store = "sqlite:" + folder.resolve("sluice.db");
        bare.withPropertyValues("sluice.store=" + store, "sluice.require-handlers=true")
                .run(context -> assertThat(context).hasFailed());
        try (Sluice sluice = Sluice.builder().store(store).build()) {
            assertThat(sluice.flows().list()).isEmpty();
        }
    }

    @Test
    void overlappingPatternsAndSpringsHealthSwitchAreHeeded() {
        inMemory.withPropertyValues(
                        "sluice.flows=classpath*:flows/**,classpath*:flows/*.yaml",
                        "management.health.defaults.enabled=false")
                .run(context -> assertThat(context).hasSingleBean(Sluice.class).doesNotHaveBean(HealthIndicator.class));
    }

    @Test
    void whatIsLackingIsNamed() {
        bare.run(context -> assertThat(context).getFailure().hasMessageContaining("Set sluice.store"));
        inMemory.withClassLoader(new FilteredClassLoader(KikwiImporter.class))
                .run(context ->
                        assertThat(context).getFailure().hasMessageContainingAll("process.kikwi", "sluice-kikwi"));
        bare.withPropertyValues("sluice.enabled=false")
                .run(context -> assertThat(context).doesNotHaveBean(Sluice.class));
    }

    @Test
    void settingsAreTypedAndDescribed() throws IOException {
        inMemory.withPropertyValues("sluice.limits.flow-steps=1")
                .run(context -> assertThat(context).getFailure().hasMessageContainingAll("greet.yaml", "FLOW_STEPS"));
        inMemory.withPropertyValues("sluice.throttles.crm-api.rate=10/s", "sluice.throttles.crm-api.concurrent=5")
                .run(context -> assertThat(
                                context.getBean(Sluice.class).throttles().get("crm-api"))
                        .returns("10/s", Throttle::rate)
                        .returns(5, Throttle::concurrent));
        inMemory.withPropertyValues("sluice.lease=soon")
                .run(context -> assertThat(context).getFailure().hasStackTraceContaining("sluice.lease"));
        inMemory.withBean(
                        SluiceCustomizer.class,
                        () -> builder -> builder.limits(Limits.defaults().with(Limits.Name.FLOW_STEPS, 1)))
                .run(context -> assertThat(context).getFailure().hasMessageContaining("FLOW_STEPS"));
        assertThat(Files.readString(Path.of("target/classes/META-INF/spring-configuration-metadata.json")))
                .contains("sluice.history.keep", "How long finished instances are kept");
    }

    @Test
    void aSecretInAVariableReachesAStepUnderTheVariablesName() throws IOException {
        BlockingQueue<String> received = new LinkedBlockingQueue<>();
        HttpServer crm = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0, "/", call -> {
            received.add(call.getRequestHeaders().getFirst("Authorization"));
            call.sendResponseHeaders(204, -1);
        });
        crm.start();
        String address = "127.0.0.1:" + crm.getAddress().getPort();
        try {
            inMemory.withPropertyValues("sluice.http.allow=" + address)
                    .withInitializer(context -> context.getEnvironment()
                            .getPropertySources()
                            .addFirst(new SystemEnvironmentPropertySource(
                                    "test-systemEnvironment", Map.of("SLUICE_SECRETS_CRM_TOKEN", "opens"))))
                    .run(context -> {
                        Sluice sluice = context.getBean(Sluice.class);
                        sluice.flows().publish(FlowFile.of("""
                                key: crm
                                start: ask
                                steps:
                                  ask: { type: http, url: "http://%s/", headers: { Authorization: { secret: CRM_TOKEN } }, next: z }
                                  z: { type: end }
                                """.formatted(address)), InFlight.KEEP);
                        sluice.instances().start("crm", Map.of());
                        assertThat(received.take()).isEqualTo("opens");
                    });
        } finally {
            crm.stop(0);
        }
    }

    @Test
    void theApplicationsMongoClientIsUsed() {
        String database = "starter" + UUID.randomUUID();
        try (MongoClient client = MongoClients.create(serverOf("MONGODB"))) {
            withHandler
                    .withBean(MongoClient.class, () -> client, bean -> bean.setDestroyMethodName(""))
                    .withPropertyValues("sluice.mongodb.database=" + database)
                    .run(StarterTest::assertGreets);
            assertThat(client.getDatabase(database)
                            .getCollection("finished_instances")
                            .countDocuments())
                    .isEqualTo(1);
            client.getDatabase(database).drop();
        }
    }

    @Test
    void theApplicationsDataSourceIsUsed() throws Exception {
        DataSource source = postgres();
        String schema = "starter" + UUID.randomUUID();
        withHandler
                .withBean(DataSource.class, () -> source)
                .withPropertyValues("sluice.postgresql.schema=" + schema)
                .run(StarterTest::assertGreets);
        try (Connection connection = source.getConnection()) {
            connection.createStatement().execute("DROP SCHEMA \"" + schema + "\" CASCADE");
        }
    }

    static PGSimpleDataSource postgres() {
        URI server = URI.create(serverOf("POSTGRESQL"));
        PGSimpleDataSource source = new PGSimpleDataSource();
        source.setUrl("jdbc:postgresql://" + server.getHost() + ":" + server.getPort() + server.getPath());
        source.setUser(server.getUserInfo().split(":", 2)[0]);
        source.setPassword(server.getUserInfo().split(":", 2)[1]);
        return source;
    }

    static String serverOf(String store) {
        String url = System.getenv("SLUICE_TEST_" + store + "_URL");
        assumeTrue(url != null || System.getenv("CI") != null, store + " is not running");
        return url;
    }

    private static void assertGreets(ApplicationContext context) {
        Sluice sluice = context.getBean(Sluice.class);
        String id = context.getBean(Greeter.class).early;
        while (sluice.instances().get(id).state() != Instance.State.COMPLETED) {
            LockSupport.parkNanos(1_000_000);
        }
        assertThat(sluice.instances().get(id).variables()).containsEntry("greeting", "hello");
    }
}
