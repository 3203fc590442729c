package org.example;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.sluice.spring.test.AutoConfigureTestEngine;
import dev.sluice.testkit.TestEngine;
import dev.sluice.testkit.TestedInstance;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.jdbc.core.simple.JdbcClient;

@SpringBootTest(properties = "spring.datasource.url=jdbc:h2:mem:shop")
@AutoConfigureTestEngine
class OrderTest {

    @Autowired
    private TestEngine engine;

    @Autowired
    private Orders orders;

    @Autowired
    private JdbcClient jdbc;

    @Test
    void anUnpaidOrderGivesItsItemsBackAfterFiveDays() {
        orders.place("o-1", 3);
        engine.settle();
        TestedInstance order = engine.latest("order");
        order.assertWaitingAt("await-payment");
        assertEquals(97, stock());

        engine.advance("5d");
        order.assertCompleted().assertPassed("release");
        assertEquals(100, stock());
    }

    @Test
    void anOrderThatIsRolledBackStartsNothing() {
        assertThrows(IllegalArgumentException.class, () -> orders.place("o-2", 11));
        engine.settle();
        assertEquals(0, engine.sluice().instances().query().count());
    }

    private int stock() {
        return jdbc.sql("SELECT items FROM stock").query(Integer.class).single();
    }
}
