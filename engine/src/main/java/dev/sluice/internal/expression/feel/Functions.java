package dev.sluice.internal.expression.feel;

import dev.sluice.internal.json.Json;
import dev.sluice.internal.json.Numbers;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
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
import org.jspecify.annotations.Nullable;
import scala.jdk.javaapi.CollectionConverters;

/** The functions that an expression can call: the library's, less those that are random, and with some replaced. */
final class Functions implements FunctionProvider {
    /** A decision must come out the same when it is made again. */
    private static final Set<String> RANDOM = Set.of("uuid", "random number");

    /** Not in the library. They have no parameters. */
    private static final Set<String> OWN = Set.of("variables", "business key");

    private static final Set<String> ROUNDING =
            Set.of("decimal", "floor", "ceiling", "round up", "round down", "round half up", "round half down");
    private static final BuiltinFunctions LIBRARY =
            new BuiltinFunctions(() -> Instant.EPOCH.atZone(ZoneOffset.UTC), Vals.MAPPER);

    private final FeelExpression.Inputs inputs;
    private final Budget budget;

    Functions(FeelExpression.Inputs inputs, Budget budget) {
        this.inputs = inputs;
        this.budget = budget;
    }

    static List<ValFunction> signatures(String name) {
        if (OWN.contains(name)) {
            return List.of(new ValFunction(
                    CollectionConverters.asScala(List.<String>of()).toList(), none -> Vals.NULL, false));
        }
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
            case "variables" -> variables();
            case "business key" -> Vals.of(inputs.businessKey().get());
            case "now" -> new ValDateTime(inputs.now().get());
            case "today" -> new ValDate(inputs.now().get().toLocalDate());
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
            case "date", "time", "date and time", "duration", "number" ->
                converted(name, arguments.get(0), library.get());
            default -> {
                checkCost(name, arguments);
                yield library.get();
            }
        };
    }

    private Val variables() {
        Map<String, @Nullable Object> all = new TreeMap<>();
        inputs.names().get().forEach(name -> all.put(name, inputs.variables().apply(name)));
        return Vals.of(all);
    }

    /** The library gives null, and notes no failure, for some text that it cannot convert. */
    private static Object converted(String function, Val from, Object result) {
        if (Vals.NULL.equals(result) && !Vals.NULL.equals(from)) {
            throw new FeelFailure(function + "() cannot convert " + from);
        }
        return result;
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
