package dev.sluice.internal.rehearsal;

import dev.sluice.Instance;
import dev.sluice.Rehearsal;
import dev.sluice.RehearsedInstance;
import dev.sluice.internal.state.LateEvents;
import dev.sluice.internal.store.instance.InstanceRow;
import dev.sluice.internal.store.row.OutboxRow;
import java.time.Instant;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An instance's original run and its rerun, side by side. */
public final class Comparison {
    private static final int MOST_STOPS_SHOWN = 500;

    private final InstanceRow row;
    private final RehearsedInstance.@Nullable Difference difference;
    private final Rerun.@Nullable Gap gap;
    private final @Nullable Runs runs;

    /** {@code lost} and {@code gained} are the moves of one run that the other is known never to make. */
    private record Runs(Original was, Rerun now, List<Move> lost, List<Move> gained) {}

    private Comparison(
            InstanceRow row,
            RehearsedInstance.@Nullable Difference difference,
            Rerun.@Nullable Gap gap,
            @Nullable Runs runs) {
        this.row = row;
        this.difference = difference;
        this.gap = gap;
        this.runs = runs;
    }

    public static Comparison unknown(InstanceRow row, Rehearsal.Reason reason) {
        return new Comparison(row, null, new Rerun.Gap(reason, null), null);
    }

    /** What {@code history} has from after the rehearsal began is left out. */
    public static Comparison of(Staging staging, InstanceRow row, List<OutboxRow> history, LateEvents late) {
        Original was = Original.of(
                        staging,
                        row,
                        history.stream()
                                .takeWhile(commit -> commit.time() <= staging.asOf)
                                .toList(),
                        late)
                .orElse(null);
        if (was == null) {
            return unknown(row, Rehearsal.Reason.NO_HISTORY);
        }
        Comparison comparison = of(row, was, Rerun.of(staging, was, staging.version));
        // A difference that its own version shows too comes of a race that a rerun cannot follow, and not of the
        // change.
        if (comparison.difference != null && was.hasOneVersion) {
            RehearsedInstance.Difference noise = of(row, was, Rerun.of(staging, was, was.started.version())).difference;
            if (noise != null) {
                return new Comparison(row, null, new Rerun.Gap(Rehearsal.Reason.NOT_RECORDED, noise.step()), null);
            }
        }
        return comparison;
    }

    private static Comparison of(InstanceRow row, Original was, Rerun now) {
        List<Move> onlyWas = without(was.course.moves, now.course.moves);
        List<Move> onlyNow = without(now.course.moves, was.course.moves);
        Runs runs = new Runs(was, now, certain(onlyWas, now.course, onlyNow), certain(onlyNow, was.course, onlyWas));
        boolean isAhead = now.gap == null && was.course.end == null;
        return new Comparison(
                row, firstDifference(runs), isAhead ? new Rerun.Gap(Rehearsal.Reason.NOT_YET, null) : now.gap, runs);
    }

    public RehearsedInstance show() {
        RehearsedInstance.Verdict verdict = difference != null
                ? RehearsedInstance.Verdict.DIFFERENT
                : gap != null ? RehearsedInstance.Verdict.UNKNOWN : RehearsedInstance.Verdict.SAME;
        return new RehearsedInstance(
                row.id(),
                row.businessKey(),
                Instant.ofEpochMilli(row.startedAt()),
                verdict,
                difference,
                gap == null ? null : gap.reason(),
                runs == null ? null : pathOf(runs.was.course, runs.lost),
                runs == null ? null : pathOf(runs.now.course, runs.gained),
                runs == null
                        ? List.of()
                        : runs.was.mail.tooLate().stream()
                                .map(letter -> new RehearsedInstance.LateEvent(
                                        letter.type(),
                                        Instant.ofEpochMilli(letter.at().time())))
                                .toList());
    }

    public Finding finding() {
        List<String> sample = List.of(row.id());
        if (difference == null || runs == null) {
            return new Finding(
                    row.id(),
                    null,
                    gap == null ? null : new Rehearsal.Unknown(gap.step(), gap.reason(), 1, sample),
                    Optional.empty(),
                    List.of());
        }
        boolean hasValues = difference.kind() == Rehearsal.Kind.VALUE || difference.kind() == Rehearsal.Kind.INPUT;
        String was = endOf(runs.was.course);
        String now = endOf(runs.now.course);
        return new Finding(
                row.id(),
                new Rehearsal.Difference(
                        difference.step(),
                        difference.kind(),
                        difference.variable(),
                        hasValues ? null : (String) difference.was(),
                        hasValues ? null : (String) difference.now(),
                        1,
                        sample),
                null,
                was == null || now == null || was.equals(now)
                        ? Optional.empty()
                        : Optional.of(new Rehearsal.Ending(was, now, 1)),
                Stream.concat(linesOf(runs.gained, 1, 0), linesOf(runs.lost, 0, 1))
                        .toList());
    }

    private static @Nullable String endOf(Course course) {
        return course.end == null ? null : course.end.state().equals("cancelled") ? "cancelled" : course.lastEnd;
    }

    /** The order of moves is no difference, since paths run side by side. */
    private static List<Move> without(List<Move> moves, List<Move> others) {
        Map<List<@Nullable Object>, Integer> left = new HashMap<>();
        others.forEach(move -> left.merge(move.essence(), 1, Integer::sum));
        return moves.stream()
                .filter(move -> left.merge(move.essence(), -1, Integer::sum) < 0)
                .toList();
    }

    /** Leaves out those that the other run, which is live or could not be followed, may yet make. */
    private static List<Move> certain(List<Move> moves, Course other, List<Move> onlyOthers) {
        if (moves.isEmpty() || other.end != null) {
            return moves;
        }
        Map<Stay, Stay> counterparts = new HashMap<>();
        other.stays.forEach(stay -> counterparts.put(stay.original, stay));
        return moves.stream()
                .filter(move -> {
                    Stay counterpart = move.stay() == null ? null : counterparts.get(move.stay().original);
                    return (counterpart != null && counterpart.hasPassed(move))
                            || onlyOthers.stream().anyMatch(move::rivals);
                })
                .toList();
    }

    private static RehearsedInstance.@Nullable Difference firstDifference(Runs runs) {
        Move lost = runs.lost.isEmpty() ? null : runs.lost.getFirst();
        Move gained = runs.gained.isEmpty() ? null : runs.gained.getFirst();
        Move first = lost == null || (gained != null && isSooner(gained, lost)) ? gained : lost;
        if (first == null) {
            return null;
        }
        Move was = first.equals(lost)
                ? lost
                : runs.lost.stream().filter(first::rivals).findFirst().orElse(null);
        Move now = first.equals(lost)
                ? runs.gained.stream().filter(first::rivals).findFirst().orElse(null)
                : gained;
        // An event's data, or a result, that only comes with another way out of the step is the lesser news.
        if (first.kind() == Rehearsal.Kind.VALUE && (was == null || now == null)) {
            Move way = (was == null ? runs.gained : runs.lost)
                    .stream()
                            .filter(move -> move.kind() == Rehearsal.Kind.NEXT
                                    && move.time() == first.time()
                                    && Objects.equals(move.step(), first.step()))
                            .findFirst()
                            .orElse(null);
            if (way != null) {
                Move rival = (was == null ? runs.lost : runs.gained)
                        .stream().filter(way::rivals).findFirst().orElse(null);
                return was == null ? differenceOf(way, rival, way) : differenceOf(way, way, rival);
            }
        }
        return differenceOf(first, was, now);
    }

    /** An incident takes the place of what its step would have done, whenever that is. */
    private static boolean isSooner(Move gained, Move lost) {
        boolean isOneStep = Objects.equals(gained.step(), lost.step());
        return (isOneStep && gained.kind() == Rehearsal.Kind.INCIDENT)
                || (!(isOneStep && lost.kind() == Rehearsal.Kind.INCIDENT) && gained.time() <= lost.time());
    }

    private static RehearsedInstance.Difference differenceOf(Move first, @Nullable Move was, @Nullable Move now) {
        return new RehearsedInstance.Difference(
                first.step(),
                first.kind(),
                first.kind() == Rehearsal.Kind.VALUE ? first.subject() : null,
                shown(was),
                shown(now));
    }

    private static @Nullable Object shown(@Nullable Move move) {
        return move == null
                ? null
                : switch (move.kind()) {
                    case NEXT, END -> move.subject();
                    case VALUE, INPUT -> Move.REMOVED.equals(move.value()) ? null : move.value();
                    case INCIDENT -> "incident";
                };
    }

    private static Stream<Rehearsal.Line> linesOf(List<Move> moves, int gained, int lost) {
        return moves.stream()
                .filter(move -> move.kind() == Rehearsal.Kind.NEXT)
                .map(move -> new Rehearsal.Line(move.step(), Objects.requireNonNull(move.subject()), gained, lost))
                .distinct();
    }

    private static RehearsedInstance.Path pathOf(Course course, List<Move> own) {
        Set<Move> differing = Collections.newSetFromMap(new IdentityHashMap<>());
        differing.addAll(own);
        List<RehearsedInstance.Stop> stops = course.stays.stream()
                .filter(stay -> stay.isReached)
                .limit(MOST_STOPS_SHOWN)
                .map(stay -> new RehearsedInstance.Stop(
                        stay.step, Instant.ofEpochMilli(stay.reachedAt), stay.cameBy, differing.contains(stay.way)))
                .toList();
        return new RehearsedInstance.Path(
                stops,
                course.end == null
                        ? null
                        : Instance.State.valueOf(course.end.state().toUpperCase(Locale.ROOT)));
    }
}
