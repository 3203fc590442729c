package dev.sluice.internal.rehearsal;

import dev.sluice.Rehearsal;
import java.util.Comparator;
import java.util.Locale;
import java.util.regex.Pattern;

/** Says in one sentence what a rehearsal has found. */
public final class Summary {
    /** An end step with such an id can be read after "were". */
    private static final Pattern PARTICIPLE =
            Pattern.compile("[a-z]{2,}[^e\\W\\d]ed|paid|sent|sold|lost|won|done|undone|held|kept|withdrawn");

    private Summary() {}

    /** {@code noun} is what the flow calls its instances. {@code areLatest} is false if a filter chose them. */
    public static String of(Tally tally, String noun, boolean areLatest) {
        long all = tally.same + tally.different + tally.unknown;
        if (all == 0) {
            return "There are no " + noun + " to rehearse on.";
        }
        if (all == 1) {
            return ofOne(tally);
        }
        String among = (areLatest ? "Of the last " : "Of these ") + number(all) + " " + noun + ", ";
        if (tally.different == 0) {
            return among
                    + (tally.unknown == 0
                            ? "none would have gone differently."
                            : tally.same == 0
                                    ? "none can be followed to its end."
                                    : number(tally.same)
                                            + " would have gone the same way, and none is known to differ.");
        }
        Rehearsal.Ending ending = tally.endings.stream()
                .max(Comparator.comparingLong(Rehearsal.Ending::count))
                .orElse(null);
        if (ending != null) {
            return among + leading(tally, ending.count(), "that " + phrase(ending));
        }
        return among
                + tally.differences.stream()
                        .filter(turn -> turn.kind() == Rehearsal.Kind.NEXT && turn.was() != null && turn.now() != null)
                        .max(Comparator.comparingLong(Rehearsal.Difference::count))
                        .map(turn -> leading(
                                tally, turn.count(), "would have gone to " + turn.now() + " instead of " + turn.was()))
                        .orElse(number(tally.different) + " would have gone differently.");
    }

    private static String leading(Tally tally, long count, String what) {
        long others = tally.different - count;
        return number(count) + " " + what
                + (others == 0 ? "." : ", and " + number(others) + " more would have gone differently.");
    }

    private static String ofOne(Tally tally) {
        return "The one "
                + (!tally.endings.isEmpty()
                        ? "that " + phrase(tally.endings.getFirst())
                        : tally.different > 0
                                ? "instance would have gone differently"
                                : tally.same > 0
                                        ? "instance would have gone the same way"
                                        : "instance cannot be followed to its end")
                + ".";
    }

    private static String phrase(Rehearsal.Ending ending) {
        return PARTICIPLE.matcher(ending.was()).matches()
                        && PARTICIPLE.matcher(ending.now()).matches()
                ? (ending.count() == 1 ? "was " : "were ") + ending.was() + " would have been " + ending.now()
                : "ended at " + ending.was() + " would have ended at " + ending.now();
    }

    private static String number(long count) {
        return String.format(Locale.ROOT, "%,d", count);
    }
}
