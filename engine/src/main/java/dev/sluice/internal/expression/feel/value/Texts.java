package dev.sluice.internal.expression.feel.value;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Values as text for people. */
public final class Texts {
    private static final int LONGEST_IN_A_MESSAGE = 80;

    private Texts() {}

    /** Names a value in a message, briefly whatever its size. */
    public static String describe(@Nullable Object value) {
        return switch (value) {
            case null -> "null";
            case Boolean truth -> truth.toString();
            case String text -> "the text \"" + shorten(text) + "\"";
            case Number number -> "the number " + shorten(number.toString());
            case List<?> list -> "a list";
            case Map<?, ?> map -> "a map";
            case Range range -> "a range";
            case Closure function -> "a function";
            default -> "the " + Kind.of(value).typeName() + " " + Temporals.format(value);
        };
    }

    /** What {@code string()} gives. Text within a list or map is in quotes. */
    public static String string(Object value, Budget budget) {
        if (value instanceof String text) {
            return text;
        }
        TextBuilder out = new TextBuilder(budget);
        write(value, out, budget);
        return out.build();
    }

    private static void write(@Nullable Object value, TextBuilder out, Budget budget) {
        switch (value) {
            case null -> out.add("null");
            case Boolean truth -> out.add(truth.toString());
            case String text -> out.add("\"").add(text).add("\"");
            case Number number -> out.add(Decimals.of(number, budget).toPlainString());
            case Closure function -> out.add("function(" + String.join(", ", function.parameters()) + ")");
            case Range range -> writeRange(range, out, budget);
            case List<?> items -> {
                out.add("[");
                for (int i = 0; i < items.size(); i++) {
                    write(items.get(i), out.add(i == 0 ? "" : ", "), budget);
                }
                out.add("]");
            }
            case Map<?, ?> fields -> {
                String separator = "";
                out.add("{");
                for (Map.Entry<?, ?> field : fields.entrySet()) {
                    write(field.getValue(), out.add(separator).add(field.getKey() + ":"), budget);
                    separator = ", ";
                }
                out.add("}");
            }
            default -> {
                budget.steps(Temporals.STEPS);
                out.add(Temporals.format(value));
            }
        }
    }

    private static void writeRange(Range range, TextBuilder out, Budget budget) {
        if (range.relation() != null) {
            write(range.endpoint(), out.add(range.relation().symbol() + " "), budget);
            return;
        }
        write(range.start(), out.add(range.startIncluded() ? "[" : "("), budget);
        write(range.end(), out.add(".."), budget);
        out.add(range.endIncluded() ? "]" : ")");
    }

    private static String shorten(String text) {
        return text.length() > LONGEST_IN_A_MESSAGE ? text.substring(0, LONGEST_IN_A_MESSAGE) + "..." : text;
    }
}
