package org.example;

import dev.sluice.spring.TransactionalHandler;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.jdbc.core.simple.JdbcClient;

/** The flow finds each handler by its bean's name. Their writes commit with their steps, so no crash counts an item twice. */
@Configuration
class Stock {
    private static final String ADD = "UPDATE stock SET items = items + ?";

    @Bean
    TransactionalHandler reserve(JdbcClient jdbc) {
        return task ->
                jdbc.sql(ADD).param(-task.variable("quantity", Integer.class)).update();
    }

    @Bean
    TransactionalHandler release(JdbcClient jdbc, Orders orders) {
        return task -> {
            orders.setState(task.instanceId(), "lapsed");
            return jdbc.sql(ADD).param(task.variable("quantity", Integer.class)).update();
        };
    }
}
