package dev.sluice.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.mongodb.client.MongoClient;
import com.mongodb.client.MongoClients;
import dev.sluice.FlowFile;
import dev.sluice.InTransaction;
import dev.sluice.Instance;
import dev.sluice.NewInstance;
import dev.sluice.Sluice;
import dev.sluice.TaskContext;
import jakarta.persistence.Entity;
import jakarta.persistence.EntityManager;
import jakarta.persistence.EntityManagerFactory;
import jakarta.persistence.Id;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Supplier;
import javax.sql.DataSource;
import org.bson.Document;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.postgresql.ds.PGSimpleDataSource;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.ApplicationContext;
import org.springframework.data.mongodb.MongoDatabaseFactory;
import org.springframework.data.mongodb.MongoTransactionManager;
import org.springframework.data.mongodb.core.MongoTemplate;
import org.springframework.data.mongodb.core.SimpleMongoClientDatabaseFactory;
import org.springframework.data.mongodb.core.query.Query;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.support.JdbcTransactionManager;
import org.springframework.orm.jpa.JpaTransactionManager;
import org.springframework.orm.jpa.LocalContainerEntityManagerFactoryBean;
import org.springframework.orm.jpa.SharedEntityManagerCreator;
import org.springframework.orm.jpa.persistenceunit.PersistenceManagedTypes;
import org.springframework.orm.jpa.vendor.HibernateJpaVendorAdapter;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;
import org.springframework.transaction.support.TransactionTemplate;

@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class TransactionsTest {

    /** The application's own table. */
    interface Rows {
        void insert(String value);

        List<String> all();
    }

    @Entity(name = "Line")
    static class Line {
        @Id
        String id;

        static Line of(String id) {
            Line line = new Line();
            line.id = id;
            return line;
        }
    }

    /** Its first attempt fails after its write. It nests a transaction, as a service or a repository would. */
    record Greeter(Rows rows, PlatformTransactionManager manager, Sluice sluice) implements TransactionalHandler {
        static final BlockingQueue<String> COMMITS = new LinkedBlockingQueue<>();

        @Override
        public Object handle(TaskContext task) {
            new TransactionTemplate(manager).executeWithoutResult(status -> rows.insert("attempt " + task.attempt()));
            TransactionSynchronizationManager.registerSynchronization(new TransactionSynchronization() {
                @Override
                public void afterCommit() {
                    COMMITS.add(task.attempt() + " "
                            + sluice.instances().get(task.instanceId()).state());
                }
            });
            if (task.attempt() == 1) {
                throw new IllegalStateException("After its write");
            }
            return "hello";
        }
    }

    private static final FlowFile FLOW = FlowFile.of(
            "{key: f, start: a, steps: {a: {type: task, handler: greeter, retry: {attempts: 2, delay: 1ms}, next: z}, z: {type: end}}}");

    private final String name = "starter" + UUID.randomUUID().toString().replace("-", "");

    private final ApplicationContextRunner runner = new ApplicationContextRunner()
            .withConfiguration(AutoConfigurations.of(SluiceAutoConfiguration.class))
            .withPropertyValues(
                    "sluice.postgresql.schema=" + name, "sluice.mongodb.database=" + name, "sluice.poll-interval=1h")
            .withBean(SluiceCustomizer.class, () -> builder -> builder.flows(List.of(FLOW)))
            .withBean("greeter", Greeter.class);

    @Test
    void underTheManagerForJdbc() {
        onPostgres((source, jdbc) -> withJdbc(source, jdbc).run(context -> check(context, "2 COMPLETED")));
    }

    @Test
    void anotherDatabasesTransactionIsNotJoined() {
        onPostgres((source, jdbc) -> withJdbc(source, jdbc)
                .run(context -> new TransactionTemplate(new JdbcTransactionManager(StarterTest.postgres()))
                        .executeWithoutResult(other -> {
                            linesIn(jdbc);
                            assertThatThrownBy(() ->
                                            context.getBean(InTransaction.class).start("f", Map.of()))
                                    .hasMessageContaining("not on the database");
                        })));
    }

    @Test
    void theStoreInMemoryFollowsTheApplicationsTransactions() {
        onPostgres((source, jdbc) -> withJdbc(source, jdbc)
                .withPropertyValues("sluice.store=memory:")
                .run(context -> check(context, "2 ACTIVE")));
    }

    @Test
    void underTheManagerForJpa() {
        onPostgres((source, jdbc) -> {
            LocalContainerEntityManagerFactoryBean factory = new LocalContainerEntityManagerFactoryBean();
            factory.setDataSource(source);
            factory.setJpaVendorAdapter(new HibernateJpaVendorAdapter());
            factory.setManagedTypes(PersistenceManagedTypes.of(Line.class.getName()));
            factory.afterPropertiesSet();
            try (EntityManagerFactory entities = factory.getObject()) {
                EntityManager shared = SharedEntityManagerCreator.createSharedEntityManager(entities);
                runner.withBean(DataSource.class, () -> source)
                        .withBean(PlatformTransactionManager.class, () -> new JpaTransactionManager(entities))
                        .withBean(Rows.class, () -> rows(value -> shared.persist(Line.of(value)), () -> linesIn(jdbc)))
                        .run(context -> check(context, "2 COMPLETED"));
            }
        });
    }

    @Test
    void underTheManagerForMongo() {
        try (MongoClient client = MongoClients.create(StarterTest.serverOf("MONGODB"))) {
            MongoDatabaseFactory databases = new SimpleMongoClientDatabaseFactory(client, name);
            MongoTemplate mongo = new MongoTemplate(databases);
            mongo.createCollection("lines");
            try {
                runner.withBean(MongoClient.class, () -> client, bean -> bean.setDestroyMethodName(""))
                        .withBean(MongoDatabaseFactory.class, () -> databases)
                        .withBean(PlatformTransactionManager.class, () -> new MongoTransactionManager(databases))
                        .withBean(
                                Rows.class,
                                () -> rows(
                                        value -> mongo.insert(new Document("_id", value), "lines"),
                                        () -> mongo.findDistinct(new Query(), "_id", "lines", String.class)))
                        .run(context -> check(context, "2 COMPLETED"));
            } finally {
                client.getDatabase(name).drop();
            }
        }
    }

    @Test
    void aTransactionalHandlerNeedsTheApplicationsOwnDatabase() {
        runner.withBean(Rows.class, () -> rows(value -> {}, List::of))
                .withBean(PlatformTransactionManager.class, () -> new JdbcTransactionManager(new PGSimpleDataSource()))
                .withPropertyValues("sluice.store=sqlite:unused.db")
                .run(context -> assertThat(context).getFailure().hasMessageContaining("greeter is transactional"));
    }

    private static void check(ApplicationContext context, String seenAfterCommit) throws InterruptedException {
        InTransaction requests = context.getBean(InTransaction.class);
        Rows rows = context.getBean(Rows.class);
        PlatformTransactionManager manager = context.getBean(PlatformTransactionManager.class);
        Consumer<String> place = id -> {
            rows.insert(id);
            requests.start(NewInstance.of("f").id(id));
        };
        TransactionTemplate inner = new TransactionTemplate(manager);
        inner.setPropagationBehavior(
                manager instanceof JdbcTransactionManager
                        ? TransactionDefinition.PROPAGATION_NESTED
                        : TransactionDefinition.PROPAGATION_REQUIRES_NEW);

        assertThatThrownBy(() -> requests.start("f", Map.of())).hasMessageContaining("@Transactional");
        new TransactionTemplate(manager).executeWithoutResult(outer -> {
            TransactionSynchronizationManager.registerSynchronization(new TransactionSynchronization() {
                @Override
                public void afterCommit() {
                    assertThatThrownBy(() -> requests.start("f", Map.of())).hasMessageContaining("committed already");
                }
            });
            place.accept("kept");
            inner.executeWithoutResult(status -> {
                place.accept("rolled back");
                status.setRollbackOnly();
            });
        });

        assertThat(Greeter.COMMITS.take()).isEqualTo(seenAfterCommit);
        assertThat(rows.all()).containsExactlyInAnyOrder("kept", "attempt 2");
        assertThat(context.getBean(Sluice.class).instances().query().list())
                .extracting(Instance::id)
                .containsExactly("kept");
    }

    private ApplicationContextRunner withJdbc(DataSource source, JdbcTemplate jdbc) {
        return runner.withBean(DataSource.class, () -> source)
                .withBean(PlatformTransactionManager.class, () -> new JdbcTransactionManager(source))
                .withBean(
                        Rows.class,
                        () -> rows(value -> jdbc.update("INSERT INTO line VALUES (?)", value), () -> linesIn(jdbc)));
    }

    private void onPostgres(BiConsumer<DataSource, JdbcTemplate> test) {
        PGSimpleDataSource source = StarterTest.postgres();
        source.setCurrentSchema(name);
        JdbcTemplate jdbc = new JdbcTemplate(source);
        jdbc.execute("CREATE SCHEMA " + name + "; CREATE TABLE line (id text)");
        try {
            test.accept(source, jdbc);
        } finally {
            jdbc.execute("DROP SCHEMA " + name + " CASCADE");
        }
    }

    private static List<String> linesIn(JdbcTemplate jdbc) {
        return jdbc.queryForList("SELECT id FROM line", String.class);
    }

    private static Rows rows(Consumer<String> insert, Supplier<List<String>> all) {
        return new Rows() {
            @Override
            public void insert(String value) {
                insert.accept(value);
            }

            @Override
            public List<String> all() {
                return all.get();
            }
        };
    }
}
