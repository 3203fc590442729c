package dev.sluice.internal.expression.feel.function;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One form of a built-in function. */
public final class Builtin {
    private static final String NEW = "+";

    private final String name;
    private final boolean isNew;
    /** For each parameter, its name and then its other spellings. */
    private final List<List<String>> parameters = new ArrayList<>();

    private final Set<String> newSpellings = new HashSet<>();
    private final boolean takesAnyNumber;
    private final Body body;
    private int required;

    /** Gives the function's result. */
    interface Body {
        @Nullable
        Object apply(Arguments arguments);
    }

    /**
     * In a signature such as {@code sublist(list, +start position|start, length?)}, {@code |} parts the spellings of a
     * parameter, {@code ?} makes it optional, and {@code ...} lets it take all further arguments. A {@code +} marks a
     * function or a spelling that release 0.1.0 lacks.
     */
    Builtin(String signature, Body body) {
        int open = signature.indexOf('(');
        this.isNew = signature.startsWith(NEW);
        this.name = signature.substring(isNew ? 1 : 0, open);
        this.takesAnyNumber = signature.endsWith("...)");
        this.body = body;
        String list = signature.substring(open + 1, signature.length() - 1).replace("...", "");
        for (String parameter : list.isEmpty() ? new String[0] : list.split(", ", -1)) {
            required += parameter.endsWith("?") ? 0 : 1;
            List<String> spellings = List.of(parameter.replace("?", "").split("\\|", -1));
            spellings.stream()
                    .filter(each -> each.startsWith(NEW))
                    .forEach(each -> newSpellings.add(each.substring(1)));
            parameters.add(spellings.stream().map(each -> each.replace(NEW, "")).toList());
        }
    }

    String name() {
        return name;
    }

    /** {@code names} is empty if the arguments are given by position. */
    boolean accepts(int count, List<String> names) {
        return names.isEmpty()
                ? count >= required && (takesAnyNumber || count <= parameters.size())
                : names.stream().allMatch(given -> placeOf(given) >= 0);
    }

    /** Whether release 0.1.0 would refuse such a call. */
    public boolean isNew(List<String> names) {
        return isNew || names.stream().anyMatch(newSpellings::contains);
    }

    public @Nullable Object call(List<@Nullable Object> given, List<String> names, Host host) {
        return body.apply(new Arguments(name, names.isEmpty() ? byPosition(given) : byName(given, names), host));
    }

    /** One list, as the only argument, stands for its items. */
    private List<@Nullable Object> byPosition(List<@Nullable Object> given) {
        if (!takesAnyNumber || (given.size() == 1 && given.getFirst() instanceof List)) {
            return given;
        }
        int last = parameters.size() - 1;
        List<@Nullable Object> values = new ArrayList<>(given.subList(0, last));
        values.add(given.subList(last, given.size()));
        return values;
    }

    /** A parameter that is left out is null. */
    private List<@Nullable Object> byName(List<@Nullable Object> given, List<String> names) {
        int count =
                Math.max(required, names.stream().mapToInt(this::placeOf).max().orElse(-1) + 1);
        List<@Nullable Object> values = new ArrayList<>(Collections.nCopies(count, null));
        for (int i = 0; i < names.size(); i++) {
            values.set(placeOf(names.get(i)), given.get(i));
        }
        return values;
    }

    private int placeOf(String spelling) {
        return IntStream.range(0, parameters.size())
                .filter(place -> parameters.get(place).contains(spelling))
                .findFirst()
                .orElse(-1);
    }

    /** Its parameters, for a message. */
    public String describe() {
        return IntStream.range(0, parameters.size())
                .mapToObj(place -> parameters.get(place).getFirst() + (place < required ? "" : "?"))
                .collect(Collectors.joining(", ", "(", takesAnyNumber ? "...)" : ")"));
    }
}
