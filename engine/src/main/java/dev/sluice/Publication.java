package dev.sluice;

/** The version that has the content published, and whether this call {@code added} it. */
public record Publication(String key, int version, boolean added) {}
