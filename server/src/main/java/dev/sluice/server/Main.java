package dev.sluice.server;

import dev.sluice.server.cli.SluiceCommand;
import io.quarkus.runtime.annotations.QuarkusMain;

/** The entry point. Quarkus is booted by {@code serve} alone. */
@QuarkusMain
public final class Main {
    private static final int FEWEST_CARRIERS = 16;

    public static void main(String[] arguments) {
        // Until Quarkus has read its settings it queues records of every level, and complains when there are many.
        System.setProperty(
                "logging.initial-configurator.min-level", String.valueOf(java.util.logging.Level.INFO.intValue()));
        // Nothing pre-empts a virtual thread, so on few cores a few large requests would keep all others waiting. With
        // more carriers than cores, the operating system shares the time.
        System.getProperties()
                .putIfAbsent(
                        "jdk.virtualThreadScheduler.parallelism",
                        String.valueOf(
                                Math.max(FEWEST_CARRIERS, Runtime.getRuntime().availableProcessors())));
        System.exit(SluiceCommand.run(arguments));
    }
}
