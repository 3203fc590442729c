package dev.sluice;

import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The version that has the content published, and whether this call {@code added} it.
 *
 * @param warnings advice as of that moment, which plays no part in whether two publications are equal
 */
public record Publication(String key, int version, boolean added, List<Warning> warnings) {
    public Publication(String key, int version, boolean added) {
        this(key, version, added, List.of());
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Publication that
                && key.equals(that.key)
                && version == that.version
                && added == that.added;
    }

    @Override
    public int hashCode() {
        return Objects.hash(key, version, added);
    }
}
