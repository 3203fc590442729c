package dev.sluice.spring;

import dev.sluice.SluiceBuilder;

/** A bean that has the last word on the engine's settings, as for adding sources and sinks. */
@FunctionalInterface
public interface SluiceCustomizer {

    void customize(SluiceBuilder builder);
}
