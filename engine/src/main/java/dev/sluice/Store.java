package dev.sluice;

/** A database for the engine, made by a store module from a client that the application owns. Not to be implemented. */
public interface Store {}
