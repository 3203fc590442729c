package dev.sluice.acceptance.transaction;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.sluice.InTransaction;
import dev.sluice.acceptance.Rig;
import dev.sluice.acceptance.TestStore;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Tests of a shop and its nodes, on the stores that can share a transaction. */
abstract class ShopTest {
    /** Runs a test on each of those stores. */
    @Target(ElementType.METHOD)
    @Retention(RetentionPolicy.RUNTIME)
    @ParameterizedTest(name = "{0}", allowZeroInvocations = true)
    @MethodSource("sharedStores")
    @interface OnSharedStores {}

    final String shopName = Shop.newName();

    Rig rig;
    Shop shop;

    static Stream<TestStore> sharedStores() {
        return Stream.of(TestStore.POSTGRESQL, TestStore.PGBOUNCER, TestStore.MONGODB)
                .filter(TestStore::isSelected);
    }

    /** Handlers are to be given before the first flow is published. */
    void open(TestStore store) {
        assumeTrue(store.isSelected());
        rig = new Rig(store);
        shop = Shop.at(rig.database.url(), shopName, 10);
        shop.createTables();
        rig.configure(builder -> builder.store(shop.store()));
    }

    @AfterEach
    void closeShop() {
        if (shop != null) {
            rig.close();
            shop.dropTables();
            shop.close();
        }
    }

    InTransaction in(Shop.Work work) {
        return rig.sluice().within(work.handle());
    }

    void commit(Consumer<InTransaction> requests) {
        try (Shop.Work work = shop.begin()) {
            requests.accept(in(work));
            work.commit();
        }
    }
}
