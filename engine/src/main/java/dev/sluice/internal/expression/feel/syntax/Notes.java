package dev.sluice.internal.expression.feel.syntax;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What is learnt of an expression while it is read. */
final class Notes {
    /** A name is sought among this many words at most. */
    private static final int MOST_WORDS = 12;

    /** The fields, parameters and loop variables that the expression itself has brought in so far. */
    private final Set<String> declared = new HashSet<>();

    private final List<String> doubts = new ArrayList<>();
    private boolean hasSpacedName;
    private @Nullable String newForm;

    String declare(String name) {
        declared.add(name);
        hasSpacedName |= name.contains(" ");
        return name;
    }

    boolean isDeclared(String name) {
        return declared.contains(name);
    }

    /** Reads the longest declared name of several words that comes next, if there is one. */
    @Nullable
    String takeSpacedName(Source source) {
        if (!hasSpacedName || source.isLoose()) {
            return null;
        }
        int end = source.position();
        String longest = null;
        String words = source.word();
        for (int count = 1; count < MOST_WORDS && !words.isEmpty() && Source.isNameStart(source.peek()); count++) {
            words += " " + source.word();
            if (declared.contains(words)) {
                longest = words;
                end = source.position();
            }
        }
        source.rewind(end);
        if (longest != null) {
            usesNew("a name with spaces");
        }
        return longest;
    }

    /** Release 0.1.0 would refuse this. */
    void usesNew(String form) {
        newForm = newForm == null ? form : newForm;
    }

    void doubt(String reason) {
        doubts.add(reason);
    }

    /** Gives a way to forget the forms and doubts that are noted from now on. */
    Runnable checkpoint() {
        String formBefore = newForm;
        int doubtsBefore = doubts.size();
        return () -> {
            newForm = formBefore;
            doubts.subList(doubtsBefore, doubts.size()).clear();
        };
    }

    List<String> doubts() {
        return List.copyOf(doubts);
    }

    Syntax of(Expr tree) {
        return new Syntax(tree, newForm, doubts());
    }
}
