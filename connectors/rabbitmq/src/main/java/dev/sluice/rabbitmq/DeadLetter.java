package dev.sluice.rabbitmq;

import org.jspecify.annotations.Nullable;

/**
 * A message in a source's dead-letter queue.
 *
 * @param body its first 2,000 bytes, read as UTF-8
 * @param bytes the length of the whole body
 */
public record DeadLetter(@Nullable String id, String routingKey, String reason, String body, int bytes) {}
