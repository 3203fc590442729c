package dev.sluice.internal.expression.feel;

import dev.sluice.internal.json.Json;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.camunda.feel.context.FunctionProvider;
import org.camunda.feel.impl.interpreter.BuiltinFunctions;
import org.camunda.feel.syntaxtree.Val;
import org.camunda.feel.syntaxtree.ValContext;
import org.camunda.feel.syntaxtree.ValDate;
import org.camunda.feel.syntaxtree.ValDateTime;
import org.camunda.feel.syntaxtree.ValFunction;
import org.camunda.feel.syntaxtree.ValList;
import org.camunda.feel.syntaxtree.ValNumber;
import org.camunda.feel.syntaxtree.ValString;
import scala.jdk.javaapi.CollectionConverters;

/** The functions that an expression can call: the library's, less those that are random, and with some replaced. */
final class Functions implements FunctionProvider {
    /** A decision must come out the same when it is made again. */
    private static final Set<String> RANDOM = Set.of("uuid", "random number");

    private static final Set<String> ROUNDING =
            Set.of("decimal", "floor", "ceiling", "round up", "round down", "round half up", "round half down");
    private static final BuiltinFunctions LIBRARY =
            new BuiltinFunctions(() -> Instant.EPOCH.atZone(ZoneOffset.UTC), Vals.MAPPER);

    private final Supplier<ZonedDateTime> now;
    private final Budget budget;

    Functions(Supplier<ZonedDateTime> now, Budget budget) {
        this.now = now;
        this.budget = budget;
    }

    static List<ValFunction> signatures(String name) {
        return RANDOM.contains(name) ? List.of() : CollectionConverters.asJava(LIBRARY.getFunctions(name));
    }

    @Override
    public scala.collection.immutable.List<ValFunction> getFunctions(String name) {
        List<ValFunction> forms = signatures(name).stream()
                .map(form -> new ValFunction(
                        form.params(),
                        arguments -> call(
                                name,
                                CollectionConverters.asJava(arguments),
                                () -> form.invoke().apply(arguments)),
                        form.hasVarArgs()))
                .toList();
        return CollectionConverters.asScala(forms).toList();
    }

    @Override
    public scala.collection.Iterable<String> functionNames() {
        return LIBRARY.functionNames();
    }

    private Object call(String name, List<Val> arguments, Supplier<Object> library) {
        return switch (name) {
            case "now" -> new ValDateTime(now.get());
            case "today" -> new ValDate(now.get().toLocalDate());
            // The library's go through doubles.
            case "from json" -> Vals.of(Json.parse(text(name, arguments.get(0))));
            case "to json" -> new ValString(Json.write(Vals.plain(arguments.get(0))));
            // The library's compare every item with every other, out of the time limit's reach.
            case "distinct values" -> distinct(items(name, arguments.get(0)), 1);
            case "duplicate values" -> distinct(items(name, arguments.get(0)), 2);
            case "union" -> union(items(name, arguments.get(0)));
            case "matches", "replace", "split", "extract" ->
                new Regexes(budget)
                        .call(
                                name,
                                arguments.stream()
                                        .map(argument -> text(name, argument))
                                        .toList());
            default -> {
                checkCost(name, arguments);
                yield library.get();
            }
        };
    }

    /** Refuses the calls whose result can be far larger than their arguments. */
    private void checkCost(String name, List<Val> arguments) {
        if (arguments.size() < 2) {
            return;
        }
        if (name.equals("string join")
                && arguments.get(0) instanceof ValList list
                && arguments.get(1) instanceof ValString delimiter) {
            budget.checkSize((list.itemsAsSeq().size() - 1L) * delimiter.value().length());
        }
        if (ROUNDING.contains(name)
                && arguments.get(1) instanceof ValNumber scale
                && Math.abs(scale.value().doubleValue()) > Numbers.MAX_DIGITS) {
            throw new FeelFailure("The scale of " + name + "() may be at most " + Numbers.MAX_DIGITS);
        }
    }

    private Val union(List<Val> lists) {
        boolean unwrapped = lists.stream().noneMatch(ValList.class::isInstance);
        return distinct(
                unwrapped
                        ? lists
                        : lists.stream()
                                .flatMap(list -> items("union", list).stream())
                                .toList(),
                1);
    }

    /** The first of each value that occurs at least so often. */
    private Val distinct(List<Val> items, int occurrences) {
        Map<Object, List<Val>> groups =
                items.stream().collect(Collectors.groupingBy(this::identity, LinkedHashMap::new, Collectors.toList()));
        return Vals.list(groups.values().stream()
                .filter(group -> group.size() >= occurrences)
                .map(List::getFirst)
                .toList());
    }

    private Object identity(Val value) {
        budget.step();
        return switch (value) {
            case ValString text -> text.value();
            case ValNumber number -> number.value().bigDecimal().stripTrailingZeros();
            case ValList list -> Vals.items(list).stream().map(this::identity).toList();
            case ValContext context ->
                Vals.fields(context).entrySet().stream()
                        .collect(Collectors.toMap(Map.Entry::getKey, field -> identity(field.getValue())));
            default -> value;
        };
    }

    private static String text(String function, Val argument) {
        if (argument instanceof ValString text) {
            return text.value();
        }
        throw new FeelFailure(function + "() expected text but found '" + argument + "'");
    }

    private static List<Val> items(String function, Val argument) {
        if (argument instanceof ValList list) {
            return Vals.items(list);
        }
        throw new FeelFailure(function + "() expected a list but found '" + argument + "'");
    }
}
