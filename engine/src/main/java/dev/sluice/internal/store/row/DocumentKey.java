package dev.sluice.internal.store.row;

/** Names one document or, if {@code id} ends in "/", all that begin so. An id is at most 2,000 bytes. */
public record DocumentKey(Shelf shelf, String id) {}
