package dev.sluice.rabbitmq;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Connection;
import com.rabbitmq.client.GetResponse;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.awaitility.Awaitility;
import org.awaitility.core.ThrowingRunnable;
import org.junit.jupiter.api.Assumptions;

/** A queue name and an exchange name of one test's own, on the broker that the environment names. */
final class TestBroker implements AutoCloseable {
    final String url;
    final String queue = "test-" + UUID.randomUUID();
    final String dead = queue + ".dead";
    final String exchange = queue + ".out";
    final Channel channel;

    private final Connection connection;

    TestBroker() {
        this(url());
    }

    TestBroker(String url) {
        this.url = url;
        try {
            connection = new Broker(url).connect("test").connection();
            channel = connection.createChannel();
            channel.confirmSelect();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static String url() {
        String url = System.getenv().getOrDefault("SLUICE_TEST_RABBITMQ_URL", "");
        if (!url.isBlank()) {
            return url;
        }
        String problem = "SLUICE_TEST_RABBITMQ_URL is not set; `./dev services up` starts a server and prints it";
        if (!System.getenv().getOrDefault("CI", "").isEmpty()) {
            throw new AssertionError(problem);
        }
        System.err.println("*** SKIPPING A TEST ON RABBITMQ: " + problem + " ***");
        return Assumptions.abort(problem);
    }

    static void eventually(ThrowingRunnable assertion) {
        Awaitility.await()
                .pollInSameThread()
                .pollInterval(Duration.ofMillis(20))
                .atMost(Duration.ofSeconds(60))
                .untilAsserted(assertion);
    }

    static AMQP.BasicProperties.Builder properties() {
        return new AMQP.BasicProperties.Builder();
    }

    void declare(Map<String, Object> arguments) throws IOException {
        channel.queueDeclare(queue, true, false, false, arguments);
    }

    void send(String body) throws IOException {
        send(properties(), body);
    }

    void send(AMQP.BasicProperties.Builder properties, String body) throws IOException {
        channel.basicPublish("", queue, properties.build(), body.getBytes(StandardCharsets.UTF_8));
    }

    /** Takes all that a queue has ready. */
    List<GetResponse> drain(String name) throws IOException {
        List<GetResponse> messages = new ArrayList<>();
        for (GetResponse next = channel.basicGet(name, true); next != null; next = channel.basicGet(name, true)) {
            messages.add(next);
        }
        return messages;
    }

    @Override
    public void close() throws IOException {
        try (connection) {
            Channel tidy = connection.createChannel();
            tidy.queueDelete(queue);
            tidy.queueDelete(dead);
            tidy.exchangeDelete(exchange);
        }
    }
}
