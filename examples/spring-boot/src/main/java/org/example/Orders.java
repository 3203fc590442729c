package org.example;

import dev.sluice.Event;
import dev.sluice.InTransaction;
import dev.sluice.NewInstance;
import java.util.List;
import java.util.Map;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Service;
import org.springframework.transaction.annotation.Transactional;

@Service
class Orders {
    private static final int MOST_PER_ORDER = 10;

    record Order(String id, int quantity, String state) {}

    private final JdbcClient jdbc;
    private final InTransaction sluice;

    Orders(JdbcClient jdbc, InTransaction sluice) {
        this.jdbc = jdbc;
        this.sluice = sluice;
    }

    /** The row and the instance come to be together, or not at all. */
    @Transactional
    public void place(String id, int quantity) {
        jdbc.sql("INSERT INTO orders VALUES (?, ?, 'placed')")
                .params(id, quantity)
                .update();
        sluice.start(NewInstance.of("order").id(id).variables(Map.of("quantity", quantity)));
        // This comes last to show that a rollback takes the start back too.
        if (quantity < 1 || quantity > MOST_PER_ORDER) {
            throw new IllegalArgumentException("An order is for 1 to " + MOST_PER_ORDER + " items");
        }
    }

    @Transactional
    public void pay(String id) {
        setState(id, "paid");
        sluice.sendTo(id, Event.of("order.paid"));
    }

    void setState(String id, String state) {
        jdbc.sql("UPDATE orders SET state = ? WHERE id = ?").params(state, id).update();
    }

    List<Order> all() {
        return jdbc.sql("SELECT * FROM orders ORDER BY id").query(Order.class).list();
    }
}
