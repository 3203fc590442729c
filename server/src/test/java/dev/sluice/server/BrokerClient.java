package dev.sluice.server;

import com.fasterxml.jackson.databind.JsonNode;
import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Connection;
import com.rabbitmq.client.ConnectionFactory;
import dev.sluice.server.wire.RequestJson;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Assumptions;

/** Another system's use of a broker. Each call has a connection of its own, so the broker may restart in between. */
record BrokerClient(String url) {
    /** Something done on a channel. */
    interface Use<T> {
        T on(Channel channel) throws Exception;
    }

    /** The broker that the environment names. Without one the test is skipped or, under CI, fails. */
    static BrokerClient shared() {
        String url = System.getenv().getOrDefault("SLUICE_TEST_RABBITMQ_URL", "");
        if (url.isBlank()) {
            String problem = "SLUICE_TEST_RABBITMQ_URL is not set; `./dev services up` starts a server and prints it";
            if (!System.getenv().getOrDefault("CI", "").isEmpty()) {
                throw new AssertionError(problem);
            }
            System.err.println("*** SKIPPING TESTS OF THE SERVER WITH RABBITMQ: " + problem + " ***");
            Assumptions.abort(problem);
        }
        return new BrokerClient(url);
    }

    <T> T use(Use<T> use) throws Exception {
        ConnectionFactory factory = new ConnectionFactory();
        factory.setUri(url);
        try (Connection connection = factory.newConnection()) {
            return use.on(connection.createChannel());
        }
    }

    /** Returns once the broker has all of them on disk. In a body, single quotes stand for double ones. */
    void send(String queue, List<String> bodies) throws Exception {
        AMQP.BasicProperties persistent =
                new AMQP.BasicProperties.Builder().deliveryMode(2).build();
        use(channel -> {
            channel.confirmSelect();
            for (String body : bodies) {
                channel.basicPublish(
                        "", queue, persistent, body.replace('\'', '"').getBytes(StandardCharsets.UTF_8));
            }
            channel.waitForConfirmsOrDie(120_000);
            return null;
        });
    }

    /** Declares a durable queue that gets all that a topic exchange does. */
    void bind(String queue, String exchange) throws Exception {
        use(channel -> {
            channel.exchangeDeclare(exchange, "topic", true);
            channel.queueDeclare(queue, true, false, false, Map.of());
            return channel.queueBind(queue, exchange, "#");
        });
    }

    long ready(String queue) throws Exception {
        return use(channel -> channel.messageCount(queue));
    }

    /** Takes the messages that a queue has ready, as JSON. */
    List<JsonNode> drain(String queue) throws Exception {
        return use(channel -> {
            BlockingQueue<byte[]> bodies = new LinkedBlockingQueue<>();
            long count = channel.messageCount(queue);
            channel.basicConsume(queue, true, (tag, message) -> bodies.add(message.getBody()), tag -> {});
            List<JsonNode> all = new ArrayList<>();
            while (all.size() < count) {
                all.add(RequestJson.parse(Objects.requireNonNull(bodies.poll(1, TimeUnit.MINUTES))));
            }
            return all;
        });
    }
}
