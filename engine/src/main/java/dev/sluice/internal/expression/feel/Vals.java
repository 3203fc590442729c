package dev.sluice.internal.expression.feel;

import dev.sluice.internal.json.Numbers;
import java.math.MathContext;
import java.time.Duration;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.camunda.feel.context.Context;
import org.camunda.feel.context.VariableProvider;
import org.camunda.feel.syntaxtree.Val;
import org.camunda.feel.syntaxtree.ValBoolean;
import org.camunda.feel.syntaxtree.ValContext;
import org.camunda.feel.syntaxtree.ValDate;
import org.camunda.feel.syntaxtree.ValDateTime;
import org.camunda.feel.syntaxtree.ValDayTimeDuration;
import org.camunda.feel.syntaxtree.ValError;
import org.camunda.feel.syntaxtree.ValFatalError;
import org.camunda.feel.syntaxtree.ValList;
import org.camunda.feel.syntaxtree.ValLocalDateTime;
import org.camunda.feel.syntaxtree.ValLocalTime;
import org.camunda.feel.syntaxtree.ValNull$;
import org.camunda.feel.syntaxtree.ValNumber;
import org.camunda.feel.syntaxtree.ValString;
import org.camunda.feel.syntaxtree.ValTime;
import org.camunda.feel.syntaxtree.ValYearMonthDuration;
import org.camunda.feel.valuemapper.ValueMapper;
import org.jspecify.annotations.Nullable;
import scala.Tuple2;
import scala.jdk.javaapi.CollectionConverters;

/** Converts between plain JSON values and FEEL's. The library's own mapping goes through doubles. */
final class Vals implements ValueMapper {
    static final Vals MAPPER = new Vals();
    static final Val NULL = ValNull$.MODULE$;

    private Vals() {}

    @Override
    public Val toVal(@Nullable Object value) {
        return of(value);
    }

    @Override
    public @Nullable Object unpackVal(Val value) {
        return plain(value);
    }

    static Val of(@Nullable Object value) {
        return switch (value) {
            case null -> NULL;
            case Val val -> val;
            case String text -> new ValString(text);
            case Boolean truth -> new ValBoolean(truth);
            case Number number ->
                new ValNumber(new scala.math.BigDecimal(Numbers.decimal(number), MathContext.DECIMAL128));
            case List<?> items -> list(items.stream().map(Vals::of).toList());
            case Map<?, ?> fields -> context(fields);
            // Some of the library's functions answer with Scala's own types.
            default -> ValueMapper.defaultValueMapper().toVal(value);
        };
    }

    static ValList list(List<Val> items) {
        return new ValList(CollectionConverters.asScala(items).toVector());
    }

    static List<Val> items(ValList list) {
        return CollectionConverters.asJava(list.itemsAsSeq());
    }

    static Map<String, Val> fields(ValContext context) {
        VariableProvider provider = context.context().variableProvider();
        Map<String, Val> fields = new LinkedHashMap<>();
        for (String name : CollectionConverters.asJava(provider.keys())) {
            fields.put(name, of(provider.getVariable(name).get()));
        }
        return fields;
    }

    private static Val context(Map<?, ?> fields) {
        var entries = scala.collection.immutable.VectorMap.<String, Object>newBuilder();
        fields.forEach((name, field) -> entries.addOne(new Tuple2<>(String.valueOf(name), of(field))));
        return new ValContext(
                new Context.StaticContext(entries.result(), scala.collection.immutable.Map$.MODULE$.empty()));
    }

    static @Nullable Object plain(Val value) {
        return switch (value) {
            case ValNull$ nothing -> null;
            case ValString text -> text.value();
            case ValBoolean truth -> truth.value();
            case ValNumber number -> Numbers.plain(number.value().bigDecimal());
            case ValList list -> plainItems(list);
            case ValContext context -> plainFields(context);
            case ValDate date -> date.value().toString();
            case ValLocalTime time -> DateTimeFormatter.ISO_LOCAL_TIME.format(time.value());
            case ValTime time ->
                DateTimeFormatter.ISO_OFFSET_TIME.format(time.value().toOffsetTime());
            case ValLocalDateTime time -> DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(time.value());
            case ValDateTime time -> DateTimeFormatter.ISO_OFFSET_DATE_TIME.format(time.value());
            case ValYearMonthDuration duration -> duration.toString();
            case ValDayTimeDuration duration -> iso(duration.value());
            case ValError error -> throw new FeelFailure(error.error());
            case ValFatalError error -> throw new FeelFailure(error.error());
            default -> throw new FeelFailure("A function or a range is not a JSON value");
        };
    }

    private static List<@Nullable Object> plainItems(ValList list) {
        List<@Nullable Object> items = new ArrayList<>();
        items(list).forEach(item -> items.add(plain(item)));
        return items;
    }

    private static Map<String, @Nullable Object> plainFields(ValContext context) {
        Map<String, @Nullable Object> fields = new LinkedHashMap<>();
        fields(context).forEach((name, field) -> fields.put(name, plain(field)));
        return fields;
    }

    /** Unlike {@link Duration#toString}, gives whole days as days. */
    private static String iso(Duration duration) {
        if (duration.isNegative()) {
            return "-" + iso(duration.negated());
        }
        long days = duration.toDays();
        Duration rest = duration.minusDays(days);
        return days == 0
                ? rest.toString()
                : "P" + days + "D" + (rest.isZero() ? "" : rest.toString().substring(1));
    }
}
