package dev.sluice.internal.format.document;

import dev.sluice.InvalidFlowException;
import dev.sluice.Problem;
import dev.sluice.internal.expression.Wording;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.function.ToIntFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Collects what is wrong with one document. */
public final class Problems {
    /** Room for several problems in each step of the largest flow, but not for a report that dwarfs its file. */
    private static final int MAX_CHARACTERS = 2_000_000;
    /** Each suggestion looks through every name. */
    private static final int MAX_SUGGESTIONS = 100;

    private final ToIntFunction<String> lines;
    private final Set<Problem> found = new LinkedHashSet<>();
    private @Nullable String unreadable;
    private long characters;
    private int suggestions;

    Problems(ToIntFunction<String> lines) {
        this.lines = lines;
    }

    void add(Supplier<String> path, String message) {
        if (!isFull()) {
            String pointer = path.get();
            add(new Problem(pointer, message, lines.applyAsInt(pointer)));
        }
    }

    void add(Problem problem) {
        characters += problem.path().length() + problem.message().length();
        found.add(problem);
    }

    void markUnreadable(Supplier<String> path, String message) {
        unreadable = unreadable == null ? path.get() + ": " + message : unreadable;
        add(path, message);
    }

    /** The first place that could not be read at all, unlike those that only break a rule. */
    public Optional<String> unreadable() {
        return Optional.ofNullable(unreadable);
    }

    boolean isFull() {
        return characters > MAX_CHARACTERS;
    }

    /** Gives {@code ; did you mean "x"?} if one of the names is near the word, or else nothing. */
    public String suggestion(String word, Collection<String> names) {
        if (++suggestions > MAX_SUGGESTIONS) {
            return "";
        }
        return Spelling.nearest(word, names)
                .map(name -> "; did you mean " + Wording.quote(name) + "?")
                .orElse("");
    }

    /** In the order of their lines. */
    public List<Problem> list() {
        Stream<Problem> more =
                isFull() ? Stream.of(new Problem("", "There are more problems than can be listed", 0)) : Stream.empty();
        return Stream.concat(found.stream().sorted(Comparator.comparingInt(Problem::line)), more)
                .toList();
    }

    public void throwIfAny(String source) {
        if (!found.isEmpty()) {
            throw new InvalidFlowException(source, list());
        }
    }
}
