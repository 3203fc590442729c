package dev.sluice;

/**
 * Something in a flow that is allowed, but is probably a mistake. It never keeps the flow from being published.
 *
 * @param path a JSON Pointer into the flow
 */
public record Warning(String path, String message) {}
