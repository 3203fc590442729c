package dev.sluice;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** Part of a list. {@code next} is the cursor for the rest, or null at the end. */
public record Page<T>(List<T> items, @Nullable String next) {}
