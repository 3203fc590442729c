package dev.sluice.internal.expression;

import com.cronutils.model.CronType;
import com.cronutils.model.definition.CronDefinitionBuilder;
import com.cronutils.model.time.ExecutionTime;
import com.cronutils.parser.CronParser;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoUnit;
import java.time.zone.ZoneOffsetTransition;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** A five-field cron expression. Ticks are found on the wall clock, and only then placed in the zone. */
public final class CronSchedule implements Schedule {
    private static final CronParser PARSER = new CronParser(CronDefinitionBuilder.instanceDefinitionFor(CronType.UNIX));
    private static final int MAX_LENGTH = 500;

    private final ExecutionTime ticks;
    private final ZoneId zone;
    private final String text;

    private CronSchedule(String fields, ZoneId zone) {
        // The library takes SUN for 7, with which no range can begin.
        this.ticks =
                ExecutionTime.forCron(PARSER.parse(fields.replace("SUN-", "0-")).validate());
        this.zone = zone;
        this.text = fields + " " + zone.getId();
    }

    /** Throws {@link IllegalArgumentException}, with the reason, for one that is malformed or never fires. */
    public static Schedule parse(String cron, ZoneId zone) {
        String[] fields = cron.strip().toUpperCase(Locale.ROOT).split("\\s+", -1);
        String refusal = Wording.quote(cron) + " is not a cron schedule: ";
        if (fields.length != 5 || cron.length() > MAX_LENGTH) {
            throw new IllegalArgumentException(
                    refusal + "it needs five fields: minute, hour, day of month, month and day of week");
        }
        try {
            CronSchedule schedule = new CronSchedule(String.join(" ", fields), zone);
            schedule.nextAfter(Instant.EPOCH);
            return schedule;
        } catch (RuntimeException e) {
            // The library reports malformed fields with several kinds of exception.
            throw new IllegalArgumentException(refusal + Wording.shorten(String.valueOf(e.getMessage()), 200), e);
        }
    }

    @Override
    public Instant nextAfter(Instant time) {
        ZonedDateTime wall = LocalDateTime.ofInstant(time, zone)
                .truncatedTo(ChronoUnit.MINUTES)
                .atZone(ZoneOffset.UTC);
        Instant tick;
        do {
            wall = ticks.nextExecution(wall).orElseThrow(() -> new DateTimeException("it never fires"));
            tick = place(wall.toLocalDateTime());
        } while (!tick.isAfter(time));
        return tick;
    }

    /** A skipped time ticks as the clocks change, and a repeated one on its first pass. */
    private Instant place(LocalDateTime wall) {
        ZoneOffsetTransition change = zone.getRules().getTransition(wall);
        return change != null && change.isGap()
                ? change.getInstant()
                : wall.atZone(zone).toInstant();
    }

    @Override
    public String text() {
        return text;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof CronSchedule schedule && text.equals(schedule.text);
    }

    @Override
    public int hashCode() {
        return text.hashCode();
    }
}
