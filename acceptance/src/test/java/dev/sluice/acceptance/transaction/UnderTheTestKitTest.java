package dev.sluice.acceptance.transaction;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.Event;
import dev.sluice.FlowFile;
import dev.sluice.InTransaction;
import dev.sluice.NewInstance;
import dev.sluice.SluiceException;
import dev.sluice.acceptance.Rig;
import dev.sluice.acceptance.TestStore;
import dev.sluice.testkit.TestEngine;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.util.Map;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The test kit's engine in memory, beside a real database of the test's. */
class UnderTheTestKitTest extends ShopTest {

    @RegisterExtension
    final TestEngine engine = TestEngine.of(
            FlowFile.of(
                    "{key: f, start: a, steps: {a: {type: task, handler: charge, retry: {attempts: 2, delay: 1s}, next: z}, z: {type: end}}}"));

    @Test
    void requestsAndHandlersFollowTheTestsTransactions() throws SQLException {
        open(TestStore.POSTGRESQL);
        DataSource joined = engine.join(((PostgresShop) shop).pool);
        engine.stub("charge", task -> {
            shop.insert(task, task.instanceId() + " " + task.attempt());
            return 1 / (task.attempt() - 1);
        });

        try (Connection connection = joined.getConnection()) {
            InTransaction sluice = engine.sluice().within(connection);
            Rig.assertRefused(SluiceException.Code.BAD_REQUEST, "auto-commit", () -> sluice.start("f", Map.of()));
            connection.setAutoCommit(false);
            sluice.start("f", Map.of());
            connection.rollback();
            sluice.start(NewInstance.of("f").id("kept"));
            Savepoint savepoint = connection.setSavepoint();
            sluice.start("f", Map.of());
            connection.rollback(savepoint);
            sluice.sendTo("kept", Event.of("note"));
            connection.commit();
            sluice.start("f", Map.of());
        }
        engine.advance("1s");

        assertThat(engine.sluice().instances().query().count()).isOne();
        engine.latest("f").assertCompleted();
        assertThat(shop.rows(Shop.CHARGES)).containsExactly("kept 2");
    }
}
