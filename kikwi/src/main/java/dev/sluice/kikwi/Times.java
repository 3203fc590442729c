package dev.sluice.kikwi;

import dev.sluice.internal.expression.Wording;
import dev.sluice.internal.format.document.Place;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.util.Locale;
import java.util.Optional;

/** Reads Kikwiflow's ISO durations and instants. */
final class Times {
    private Times() {}

    /** As a person would write it: PT24H is 24h, and P1DT30M is 1d30m. */
    static Optional<String> duration(String iso) {
        try {
            if (Duration.parse(iso.strip()).isNegative()) {
                return Optional.of("0s");
            }
            return Optional.of(
                    iso.strip().toLowerCase(Locale.ROOT).replaceAll("[pt+]", "").replace(',', '.'));
        } catch (DateTimeException | ArithmeticException e) {
            return Optional.empty();
        }
    }

    static String requiredDuration(Place place) {
        return duration(Read.text(place)).orElseGet(() -> {
            place.refuse(Wording.quote(Read.text(place))
                    + " is not an ISO 8601 duration in days, hours, minutes and seconds, such as PT5M");
            return "0s";
        });
    }

    static Optional<Instant> instant(String iso) {
        try {
            return Optional.of(Instant.parse(iso.strip()));
        } catch (DateTimeException e) {
            return Optional.empty();
        }
    }
}
