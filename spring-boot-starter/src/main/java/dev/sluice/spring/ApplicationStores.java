package dev.sluice.spring;

import com.mongodb.client.MongoClient;
import dev.sluice.Store;
import dev.sluice.mongodb.MongoStore;
import dev.sluice.sql.PostgresStore;
import java.util.List;
import java.util.function.Supplier;
import javax.sql.DataSource;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnSingleCandidate;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

/** The application's own databases, as far as Sluice has a module for them. */
final class ApplicationStores {

    record Offer(Supplier<Store> store) {}

    private ApplicationStores() {}

    static Store theOnly(ObjectProvider<Offer> offers) {
        List<Offer> all = offers.stream().toList();
        if (all.size() != 1) {
            throw new IllegalStateException(
                    all.isEmpty()
                            ? "Sluice has no store. Set sluice.store, or have a MongoClient and sluice-store-mongodb, or a DataSource and sluice-store-sql"
                            : "Sluice could use the MongoClient or the DataSource. Say which with a Store bean, such as MongoStore.of(client, \"sluice\")");
        }
        return all.getFirst().store().get();
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(MongoStore.class)
    @ConditionalOnSingleCandidate(type = "com.mongodb.client.MongoClient")
    static final class OnMongo {

        @Bean
        Offer sluiceOnMongo(MongoClient client, SluiceProperties properties) {
            return new Offer(() -> MongoStore.of(client, properties.mongodb().database()));
        }
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(PostgresStore.class)
    @ConditionalOnSingleCandidate(DataSource.class)
    static final class OnPostgres {

        @Bean
        Offer sluiceOnPostgres(DataSource source, SluiceProperties properties) {
            return new Offer(
                    () -> PostgresStore.of(source, properties.postgresql().schema()));
        }
    }
}
