package dev.sluice.testkit;

import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.concurrent.atomic.AtomicLong;

/** A clock that moves only when told to, for {@link dev.sluice.SluiceBuilder#clock}. */
public final class ManualClock implements InstantSource {

    /** Where every one begins: a Monday, at midnight in UTC. */
    public static final Instant START = Instant.parse("2027-01-04T00:00:00Z");

    private final AtomicLong millis = new AtomicLong(START.toEpochMilli());

    @Override
    public Instant instant() {
        return Instant.ofEpochMilli(millis.get());
    }

    public void advance(Duration duration) {
        millis.addAndGet(duration.toMillis());
    }

    public void set(Instant time) {
        millis.set(time.toEpochMilli());
    }
}
