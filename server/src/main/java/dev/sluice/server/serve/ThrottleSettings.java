package dev.sluice.server.serve;

import dev.sluice.SluiceBuilder;
import dev.sluice.ThrottleLimit;
import dev.sluice.internal.api.ThrottlesApi;
import dev.sluice.server.wire.Scalars;

/** The throttles in the settings. */
final class ThrottleSettings {
    private ThrottleSettings() {}

    static void addTo(SluiceBuilder builder, Settings settings) {
        for (String name : settings.entries(Section.THROTTLES)) {
            // Each is checked alone first, so that a refusal says where it was given.
            ThrottleLimit limit = new ThrottleLimit(
                    settings.get(
                                    Section.THROTTLES.setting(name, "rate"),
                                    text -> checked(name, ThrottleLimit.ofRate(text)))
                            .map(ThrottleLimit::rate)
                            .orElse(null),
                    settings.get(
                                    Section.THROTTLES.setting(name, "concurrent"),
                                    text -> checked(name, ThrottleLimit.ofConcurrent(Scalars.integer(text))))
                            .map(ThrottleLimit::concurrent)
                            .orElse(null));
            builder.throttle(name, limit);
        }
    }

    private static ThrottleLimit checked(String name, ThrottleLimit limit) {
        ThrottlesApi.checked(name, limit);
        return limit;
    }
}
