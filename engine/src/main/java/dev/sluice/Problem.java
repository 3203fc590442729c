package dev.sluice;

/**
 * Something wrong with a flow, or with the answer to a form.
 *
 * @param path a JSON Pointer into the flow or the answer; empty for the whole of it
 * @param line the line in its file, from 1, or 0 if it did not come from a file
 */
public record Problem(String path, String message, int line) {}
