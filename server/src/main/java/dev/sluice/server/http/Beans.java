package dev.sluice.server.http;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.sluice.server.wire.Wire;
import jakarta.enterprise.inject.Produces;
import jakarta.inject.Singleton;

/** What Quarkus is given instead of making its own. */
@Singleton
final class Beans {
    @Produces
    @Singleton
    Node node() {
        return Node.served();
    }

    @Produces
    @Singleton
    ObjectMapper answerMapper() {
        return Wire.MAPPER;
    }
}
