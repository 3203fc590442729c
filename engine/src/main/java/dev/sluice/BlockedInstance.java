package dev.sluice;

/** An instance that stays on {@code version}, or keeps a timer's old time, and why. */
public record BlockedInstance(String instanceId, int version, String reason) {}
