package dev.sluice;

import org.jspecify.annotations.Nullable;

/**
 * What a throttle allows: a rate, a number at once, or both.
 *
 * @param rate how many attempts may begin in any period of a length, such as {@code 10/s}, {@code 600/min} or {@code 5/10s}
 * @param concurrent how many may be running or leased at once; 0 lets none begin
 */
public record ThrottleLimit(@Nullable String rate, @Nullable Integer concurrent) {
    public static ThrottleLimit ofRate(String rate) {
        return new ThrottleLimit(rate, null);
    }

    public static ThrottleLimit ofConcurrent(int concurrent) {
        return new ThrottleLimit(null, concurrent);
    }

    public ThrottleLimit andConcurrent(int atOnce) {
        return new ThrottleLimit(rate, atOnce);
    }
}
