package dev.sluice;

/**
 * Something wrong with a flow.
 *
 * @param path a JSON Pointer into the flow; empty for the whole of it
 * @param line the line in its file, from 1, or 0 if it did not come from a file
 */
public record Problem(String path, String message, int line) {}
