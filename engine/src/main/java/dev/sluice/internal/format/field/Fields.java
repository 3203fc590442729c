package dev.sluice.internal.format.field;

import com.fasterxml.jackson.databind.node.NullNode;
import dev.sluice.Limits;
import dev.sluice.internal.expression.Evaluate;
import dev.sluice.internal.expression.ExpressionException;
import dev.sluice.internal.expression.Keys;
import dev.sluice.internal.expression.Scope;
import dev.sluice.internal.expression.Span;
import dev.sluice.internal.expression.Timekeeping;
import dev.sluice.internal.expression.Value;
import dev.sluice.internal.expression.Values;
import dev.sluice.internal.expression.Wording;
import dev.sluice.internal.format.document.Place;
import java.time.Instant;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads the kinds of field that a flow has, and reports what the schema cannot see. */
public final class Fields {
    private static final Pattern ID = Pattern.compile("[\\p{L}\\p{Nd}_-][\\p{L}\\p{M}\\p{Nd}_-]*+");
    private static final Value NOTHING = Values.of(NullNode.getInstance());

    private final Timekeeping timekeeping;
    private final LiteralScope scope;
    private final Outline outline;

    /** The scope whose steps are being read. */
    private final @Nullable String level;

    /** What a literal must evaluate to. */
    public interface Check {
        void apply(Value value, Scope scope) throws ExpressionException;
    }

    /** What a literal means. */
    public interface Meaning<T> {
        T of(Value value, Scope scope) throws ExpressionException;
    }

    private record LiteralScope(ZoneId zone, Limits limits) implements Scope {
        @Override
        public @Nullable Object variable(String name) {
            return null;
        }

        @Override
        public Set<String> variableNames() {
            return Set.of();
        }

        @Override
        public Instant now() {
            return Instant.EPOCH;
        }
    }

    public Fields(Timekeeping timekeeping, Limits limits, Outline outline) {
        this(timekeeping, new LiteralScope(timekeeping.zone(), limits), outline, null);
    }

    private Fields(Timekeeping timekeeping, LiteralScope scope, Outline outline, @Nullable String level) {
        this.timekeeping = timekeeping;
        this.scope = scope;
        this.outline = outline;
        this.level = level;
    }

    /** For the steps of that scope or, with null, of the flow. */
    public Fields within(@Nullable String scopeId) {
        return new Fields(timekeeping, scope, outline, scopeId);
    }

    /** A step that a path goes to. */
    public String reference(Place place) {
        return outline.reference(place, level);
    }

    public Outline outline() {
        return outline;
    }

    public String id(Place place, String id) {
        if (ID.matcher(id).matches()) {
            return name(place, id);
        }
        place.refuse(Wording.quote(id) + " cannot be a key or id, which has only letters, digits, - and _");
        return id;
    }

    public String name(Place place, String name) {
        try {
            Keys.check(name, scope.limits());
        } catch (IllegalArgumentException e) {
            place.refuse(String.valueOf(e.getMessage()));
        }
        return name;
    }

    /** A name that is taken as written, such as a handler's. */
    @Nullable
    public String optionalName(Place place) {
        String name = place.text();
        if (Values.isExpression(place.node())) {
            place.refuse(
                    "\"" + place.name() + "\" cannot be an expression: it is a name, which must be known at publish");
        }
        return name == null ? null : name(place, name);
    }

    public String requiredName(Place place) {
        return Objects.requireNonNullElse(optionalName(place), "");
    }

    public String flowKey(Place place) {
        return place.text() == null || Values.isExpression(place.node())
                ? requiredName(place)
                : id(place, place.textOr(""));
    }

    /** Values by the name of a variable. */
    public Map<String, Value> variables(Place map) {
        Map<String, Value> values = new LinkedHashMap<>();
        map.fields().forEach(variable -> values.put(name(variable, variable.name()), required(variable)));
        return Collections.unmodifiableMap(values);
    }

    public Value required(Place place) {
        return place.exists() ? Values.of(place.node(), place::cannotReadBelow) : NOTHING;
    }

    @Nullable
    public Value value(Place place) {
        return place.exists() ? required(place) : null;
    }

    /** A value that is checked now if it is a literal. A type that the schema refuses is not reported again. */
    @Nullable
    public Value checked(Place place, Check check) {
        return checked(place, place.node().isTextual(), check);
    }

    @Nullable
    public Value checked(Place place, boolean fitsSchema, Check check) {
        Value value = value(place);
        if (value != null && value.isLiteral() && fitsSchema) {
            try {
                check.apply(value, scope);
            } catch (ExpressionException e) {
                place.cannotRead(e.reason());
            }
        }
        return value;
    }

    /** The meaning of text that is needed before there is an instance. Null if it is missing or wrong. */
    public <T> @Nullable T literal(Place place, Meaning<T> meaning) {
        try {
            if (Values.isExpression(place.node())) {
                place.cannotRead(
                        "\"" + place.name() + "\" cannot be an expression here, as it must be known at publish");
            } else if (place.text() != null) {
                return meaning.of(required(place), scope);
            }
        } catch (ExpressionException e) {
            place.cannotRead(e.reason());
        }
        return null;
    }

    @Nullable
    public Value key(Place place) {
        return checked(place, Evaluate::key);
    }

    @Nullable
    public Value keys(Place place) {
        return checked(
                place,
                place.node().isTextual()
                        || (place.node().isArray() && !place.node().isEmpty()),
                Evaluate::keys);
    }

    /** A value whose literal form is not text, so that text is an expression that has lost its {@code =}. */
    @Nullable
    public Value notText(Place place, String expected) {
        if (place.text() != null && !Values.isExpression(place.node())) {
            place.refuse("Expected " + expected + ", but found " + Wording.describe(place.text())
                    + "; an expression begins with =");
        }
        return value(place);
    }

    @Nullable
    public Value duration(Place place) {
        return checked(place, (value, literals) -> checkLength(value, Evaluate.duration(value, literals)));
    }

    @Nullable
    public Value positiveDuration(Place place) {
        return checked(place, (value, literals) -> checkPositive(place, value, Evaluate.duration(value, literals)));
    }

    /** A duration that may be in working time. */
    @Nullable
    public Value delay(Place place) {
        return checked(place, (value, literals) -> checkLength(value, timekeeping.span(value, literals)));
    }

    @Nullable
    public Value positiveDelay(Place place) {
        return checked(place, (value, literals) -> checkPositive(place, value, timekeeping.span(value, literals)));
    }

    private void checkPositive(Place place, Value value, Span span) throws ExpressionException {
        checkLength(value, span);
        if (span.isZero()) {
            throw new ExpressionException(value, "\"" + place.name() + "\" must be longer than zero");
        }
    }

    private void checkLength(Value value, Span span) throws ExpressionException {
        if (span.working()) {
            timekeeping.due(value, span, scope.now().toEpochMilli(), scope.limits());
        }
        int lastYear = scope.limits().get(Limits.Name.DUE_YEAR);
        if (span.toDuration().toDays() / 365 > lastYear) {
            throw new ExpressionException(
                    value, "This would be due after the year " + lastYear + " (the limit DUE_YEAR)");
        }
    }

    public static <E extends Enum<E>> E choice(Place place, E otherwise) {
        String name = place.textOr("").toUpperCase(Locale.ROOT).replace('-', '_');
        return Arrays.stream(otherwise.getDeclaringClass().getEnumConstants())
                .filter(constant -> constant.name().equals(name))
                .findFirst()
                .orElse(otherwise);
    }

    /** Refuses each of the fields that is there. */
    public static void forbid(Place owner, String reason, String... fields) {
        Arrays.stream(fields)
                .filter(owner::has)
                .forEach(field -> owner.at(field).refuse("\"" + field + "\" " + reason));
    }

    public static List<Place> inIdOrder(Place map) {
        return map.fields().stream().sorted(Comparator.comparing(Place::name)).toList();
    }

    public String next(Place step) {
        return reference(step.at("next"));
    }

    public @Nullable String result(Place step) {
        return optionalName(step.at("result"));
    }
}
