package dev.sluice.server;

import dev.sluice.server.cli.SluiceCommand;
import io.quarkus.runtime.annotations.QuarkusMain;

/** The entry point. Quarkus is booted by {@code serve} alone. */
@QuarkusMain
public final class Main {
    public static void main(String[] arguments) {
        // Until Quarkus has read its settings it queues records of every level, and complains when there are many.
        System.setProperty(
                "logging.initial-configurator.min-level", String.valueOf(java.util.logging.Level.INFO.intValue()));
        System.exit(SluiceCommand.run(arguments));
    }
}
