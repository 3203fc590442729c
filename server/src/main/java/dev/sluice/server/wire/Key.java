package dev.sluice.server.wire;

/** A key or an id in a request: text, or a number that counts as its plain digits. */
public record Key(String text) {}
