/** Events from a RabbitMQ queue, and to an exchange. */
@NullMarked
package dev.sluice.rabbitmq;

import org.jspecify.annotations.NullMarked;
