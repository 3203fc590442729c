package dev.sluice;

import java.util.Map;

/**
 * The instances of one flow that are held.
 *
 * @param examined how many of them, from the newest, the other figures cover: at most 20,000
 * @param overdueTimers those that starting the flow would fire at once
 * @param steps how many instances are held at each
 */
public record HeldWork(long instances, long examined, long overdueTimers, Map<String, Long> steps) {}
