package dev.sluice.rabbitmq;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.BuiltinExchangeType;
import com.rabbitmq.client.ShutdownSignalException;
import dev.sluice.OutgoingEvent;
import dev.sluice.Sink;
import dev.sluice.cloudevents.internal.OutgoingEvents;
import dev.sluice.cloudevents.internal.Progress;
import dev.sluice.cloudevents.internal.TraceHeaders;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * Publishes each event as a persistent, structured CloudEvent whose routing key is its type. An event is delivered once the
 * broker has confirmed that a queue has it. One that no queue is bound for is a failure, and is kept.
 */
public final class RabbitMqSink implements Sink {
    private final Broker broker;
    private final String exchange;
    private final Publisher publisher;
    private final Progress progress = new Progress();

    private RabbitMqSink(Broker broker, String exchange) {
        this.broker = broker;
        this.exchange = exchange;
        publisher = new Publisher(broker, "Sluice sink to " + exchange, connection -> {
            if (Broker.isMissing(connection, channel -> channel.exchangeDeclarePassive(exchange))) {
                Broker.onOwnChannel(
                        connection, channel -> channel.exchangeDeclare(exchange, BuiltinExchangeType.TOPIC, true));
            }
        });
    }

    /**
     * Gives a sink for an exchange, which it declares as a durable topic exchange if it is missing.
     *
     * @param url {@code amqp://user:password@host:port/vhost}, or {@code amqps://…}
     * @throws IllegalArgumentException if the URL or the name cannot be used
     */
    public static RabbitMqSink to(String url, String exchange) {
        return new RabbitMqSink(new Broker(url), Names.check("exchange", exchange));
    }

    @Override
    public void deliver(List<OutgoingEvent> events) throws IOException {
        // A full queue can refuse one message and take the next, so no event leaves before its forerunner is confirmed.
        List<Iterator<OutgoingEvent>> runs = progress.remainingRuns(events).stream()
                .map(List::iterator)
                .collect(Collectors.toCollection(ArrayList::new));
        try {
            while (!runs.isEmpty()) {
                publish(runs.stream().map(Iterator::next).toList());
                runs.removeIf(run -> !run.hasNext());
            }
        } catch (IOException | ShutdownSignalException e) {
            throw new IOException(broker.explain(e), e);
        }
        progress.finished(events);
    }

    @Override
    public void close() {
        publisher.close();
    }

    private void publish(List<OutgoingEvent> wave) throws IOException {
        List<Publisher.Confirmation> confirmations = new ArrayList<>();
        for (OutgoingEvent event : wave) {
            String type = Names.cutToFit(event.type());
            confirmations.add(
                    publisher.publish(exchange, type, propertiesOf(event, type), OutgoingEvents.structured(event)));
        }
        IOException failure = null;
        for (int i = 0; i < wave.size(); i++) {
            try {
                confirmations.get(i).await();
                progress.passedOn(wave.get(i));
            } catch (IOException e) {
                failure = failure == null ? e : failure;
            }
        }
        if (failure != null) {
            throw failure;
        }
    }

    private static AMQP.BasicProperties propertiesOf(OutgoingEvent event, String type) {
        return new AMQP.BasicProperties.Builder()
                .deliveryMode(Publisher.PERSISTENT)
                .contentType(OutgoingEvents.CONTENT_TYPE)
                .messageId(OutgoingEvents.transportId(event))
                .type(type)
                .headers(Map.copyOf(TraceHeaders.of(event)))
                .build();
    }
}
