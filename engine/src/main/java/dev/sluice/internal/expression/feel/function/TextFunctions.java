package dev.sluice.internal.expression.feel.function;

import dev.sluice.Limits;
import dev.sluice.internal.expression.feel.value.FeelFailure;
import dev.sluice.internal.expression.feel.value.JsonValues;
import dev.sluice.internal.expression.feel.value.TextBuilder;
import dev.sluice.internal.expression.feel.value.Texts;
import dev.sluice.internal.json.Json;
import dev.sluice.internal.json.PercentEncoding;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Functions on text, whose positions and lengths count whole characters and not UTF-16's halves. */
final class TextFunctions {
    /** The JDK's search and its change of case take time in the square of the length, so they get pieces. */
    private static final int SEARCHED_AT_ONCE = 16;

    private static final int CHANGED_AT_ONCE = 256;

    static final List<Builtin> ALL = List.of(
            new Builtin("string(from)", TextFunctions::string),
            new Builtin("string length(string)", in -> length(scanned(in, 0))),
            new Builtin("substring(string, start position, length?)", TextFunctions::substring),
            new Builtin("substring before(string, match)", in -> part(in, 0, Math.max(find(in), 0))),
            new Builtin("substring after(string, match)", TextFunctions::after),
            new Builtin("contains(string, match)", in -> find(in) >= 0),
            new Builtin("starts with(string, match)", in -> in.text(0).startsWith(scanned(in, 1))),
            new Builtin("ends with(string, match)", in -> in.text(0).endsWith(scanned(in, 1))),
            new Builtin("upper case(string)", in -> changeCase(in, text -> text.toUpperCase(Locale.ROOT))),
            new Builtin("lower case(string)", in -> changeCase(in, text -> text.toLowerCase(Locale.ROOT))),
            new Builtin("trim(string)", in -> charged(in, 1).trim()),
            new Builtin("is blank(string)", in -> scanned(in, 0).isBlank()),
            new Builtin("string join(list, delimiter?)", TextFunctions::join),
            new Builtin("string join(list, delimiter, prefix, suffix)", TextFunctions::join),
            new Builtin("to base64(value)", TextFunctions::toBase64),
            new Builtin("from base64(value)", TextFunctions::fromBase64),
            new Builtin("+url encode(text)", TextFunctions::urlEncode),
            new Builtin("from json(json)", in -> JsonValues.read(in.text(0), in.budget())),
            new Builtin("to json(value)", TextFunctions::toJson));

    private TextFunctions() {}

    private static @Nullable String string(Arguments in) {
        Object value = in.get(0);
        return value == null ? null : Texts.string(value, in.budget());
    }

    private static String substring(Arguments in) {
        String text = scanned(in, 0);
        int length = length(text);
        long start = in.whole(1);
        long from = start > 0 ? start - 1 : length + start;
        if (from < 0 || from > length) {
            throw in.expected("a position within the " + length + " characters", in.get(1));
        }
        long count = in.get(2) == null ? length : in.whole(2);
        if (count < 0) {
            throw in.expected("a length that is not negative", in.get(2));
        }
        int first = text.offsetByCodePoints(0, (int) from);
        return part(in, first, text.offsetByCodePoints(first, (int) Math.min(count, length - from)));
    }

    private static String after(Arguments in) {
        int at = find(in);
        return at < 0 ? "" : part(in, at + in.text(1).length(), in.text(0).length());
    }

    private static String part(Arguments in, int from, int to) {
        in.budget().text(to - from);
        return in.text(0).substring(from, to);
    }

    private static int find(Arguments in) {
        String text = scanned(in, 0);
        String match = in.text(1);
        String head = match.substring(0, Math.min(match.length(), SEARCHED_AT_ONCE));
        for (int at = text.indexOf(head); at >= 0; at = text.indexOf(head, at + 1)) {
            in.budget().scan(match.length());
            if (text.startsWith(match, at)) {
                return at;
            }
        }
        return -1;
    }

    private static String changeCase(Arguments in, UnaryOperator<String> change) {
        String text = in.text(0);
        TextBuilder changed = new TextBuilder(in.budget());
        for (int from = 0, to; from < text.length(); from = to) {
            to = Math.min(text.length(), from + CHANGED_AT_ONCE);
            if (to < text.length()) {
                // A Greek sigma depends on the rest of its word.
                int space = text.substring(from, to).lastIndexOf(' ');
                to = space > 0 ? from + space : Character.isLowSurrogate(text.charAt(to)) ? to + 1 : to;
            }
            in.budget().steps((to - from) / 4);
            changed.add(change.apply(text.substring(from, to)));
        }
        return changed.build();
    }

    private static String join(Arguments in) {
        TextBuilder joined = new TextBuilder(in.budget()).add(in.textOr(2, ""));
        String delimiter = in.textOr(1, "");
        String before = "";
        for (Object item : in.list(0)) {
            in.budget().step();
            if (item != null) {
                joined.add(before).add(in.as(item, String.class, "a list of texts"));
                before = delimiter;
            }
        }
        return joined.add(in.textOr(3, "")).build();
    }

    private static String toBase64(Arguments in) {
        byte[] bytes = charged(in, 3).getBytes(StandardCharsets.UTF_8);
        in.budget().text(bytes.length * 4L / 3);
        return Base64.getEncoder().encodeToString(bytes);
    }

    private static String fromBase64(Arguments in) {
        try {
            return new String(Base64.getDecoder().decode(charged(in, 2)), StandardCharsets.UTF_8);
        } catch (IllegalArgumentException e) {
            throw in.expected("Base64", in.get(0));
        }
    }

    /** A number counts as its digits. */
    private static String urlEncode(Arguments in) {
        String text = in.single(0) instanceof Number number ? Texts.string(number, in.budget()) : in.text(0);
        if (PercentEncoding.isDotSegment(text)) {
            throw new FeelFailure(
                    "url encode() cannot encode \"" + text + "\", which names another path however it is written");
        }
        TextBuilder encoded = new TextBuilder(in.budget());
        text.codePoints().forEach(point -> encoded.add(PercentEncoding.of(point)));
        return encoded.build();
    }

    /** Escapes can make text six times as long, so the room is doubled, and paid for, until it is enough. */
    private static String toJson(Arguments in) {
        Object value = JsonValues.plain(in.get(0), in.budget());
        int most = in.budget().limits().get(Limits.Name.INSTANCE_VARIABLES_BYTES);
        for (long room = Math.min(most, 1_024); ; room = Math.min(room * 4, most + 1L)) {
            long mark = in.budget().mark();
            in.budget().text(Math.min(room, most));
            in.budget().hold(2 * room);
            in.budget().steps(room / 16);
            Optional<String> json = Json.writeWithin(value, room);
            if (json.isPresent()) {
                return json.get();
            }
            in.budget().checkSize(room);
            in.budget().settle(mark, null);
        }
    }

    private static int length(String text) {
        return text.codePointCount(0, text.length());
    }

    private static String scanned(Arguments in, int place) {
        in.budget().scan(in.text(place).length());
        return in.text(place);
    }

    /** Gives the first argument, having paid for so many copies of it. */
    private static String charged(Arguments in, int copies) {
        for (int i = 0; i < copies; i++) {
            in.budget().text(in.text(0).length());
        }
        return in.text(0);
    }
}
