package dev.sluice.internal.store;

/**
 * One change of a store's schema. Its number is its place in the store's list, from 1; a released one never changes.
 *
 * @param release the first that has it
 * @param shutsOutEarlier whether earlier releases would do harm on the schema that it leaves
 */
public record Migration<S>(String release, boolean shutsOutEarlier, S steps) {}
