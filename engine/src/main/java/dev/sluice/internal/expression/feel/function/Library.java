package dev.sluice.internal.expression.feel.function;

import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The functions that an expression can call. None is random, since a decision must come out the same when it is made again. */
public final class Library {
    private static final Map<String, List<Builtin>> FORMS = Stream.of(
                    LogicFunctions.ALL,
                    NumberFunctions.ALL,
                    Statistics.ALL,
                    TextFunctions.ALL,
                    PatternFunctions.ALL,
                    ListFunctions.ALL,
                    ContextFunctions.ALL,
                    TimeFunctions.ALL,
                    RangeFunctions.ALL)
            .flatMap(List::stream)
            .collect(Collectors.groupingBy(Builtin::name));

    private Library() {}

    public static Set<String> names() {
        return Collections.unmodifiableSet(FORMS.keySet());
    }

    public static List<Builtin> forms(String name) {
        return FORMS.getOrDefault(name, List.of());
    }

    /** The first form that takes such arguments. {@code names} is empty if they are given by position. */
    public static @Nullable Builtin find(String name, int count, List<String> names) {
        for (Builtin form : forms(name)) {
            if (form.accepts(count, names)) {
                return form;
            }
        }
        return null;
    }
}
