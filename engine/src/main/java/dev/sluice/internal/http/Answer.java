package dev.sluice.internal.http;

import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hc.client5.http.utils.DateUtils;
import org.apache.hc.core5.http.Header;
import org.apache.hc.core5.http.HttpResponse;
import org.jspecify.annotations.Nullable;

/**
 * What a server has said.
 *
 * @param bytes the body, unpacked; null if it is past the limit or was not wanted
 * @param packedAs a {@code Content-Encoding} that could not be undone
 */
@SuppressWarnings("ArrayRecordComponent") // It is never compared, and its bytes are never changed.
record Answer(
        URI from,
        HttpResponse head,
        byte @Nullable [] bytes,
        @Nullable String packedAs) {
    /** So that one mistaken header does not stall an instance for good. */
    private static final Duration LONGEST_REST = Duration.ofDays(1);

    int status() {
        return head.getCode();
    }

    /** The values of one that is repeated are joined with commas. */
    @Nullable
    String header(String name) {
        Header[] values = head.getHeaders(name);
        return values.length == 0
                ? null
                : Stream.of(values).map(Header::getValue).collect(Collectors.joining(", "));
    }

    String describe() {
        return AllowList.addressOf(from) + " answered " + status();
    }

    /** How long {@code Retry-After} asks to be left alone. A date goes by the server's clock, if that is known. */
    long restMillis(Instant now) {
        String asked = Objects.requireNonNullElse(header("Retry-After"), "").strip();
        Instant until = DateUtils.parseStandardDate(asked);
        Duration rest = Duration.ZERO;
        if (asked.matches("\\d+")) {
            rest = asked.length() > 9 ? LONGEST_REST : Duration.ofSeconds(Long.parseLong(asked));
        } else if (until != null) {
            rest = Duration.between(Objects.requireNonNullElse(DateUtils.parseStandardDate(head, "Date"), now), until);
        }
        return Math.clamp(rest.toMillis(), 0, LONGEST_REST.toMillis());
    }
}
