package dev.sluice.internal.expression.feel.syntax;

import dev.sluice.internal.expression.feel.value.FeelFailure;
import java.util.Set;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The text of an expression, read from left to right. Each method that reads first passes over space and comments. */
final class Source {
    private static final Set<String> RESERVED =
            Set.of("null", "true", "false", "function", "in", "return", "then", "else", "satisfies", "and", "or");

    /** Only a few forms are ever read twice, but they can be nested. */
    private static final long READS = 100_000;

    private static final long READS_PER_CHARACTER = 100;

    private final String text;
    private final boolean loose;
    private final Notes notes;
    private long readsLeft;
    private int at;
    private int farthest;

    /** What was tried is not there. */
    static final class Mismatch extends RuntimeException {
        private static final long serialVersionUID = 1;

        Mismatch() {
            super(null, null, false, false);
        }
    }

    /** If {@code loose}, a keyword need not be set apart from the word after it. */
    Source(String text, boolean loose, Notes notes) {
        this.notes = notes;
        this.text = text;
        this.loose = loose;
        this.readsLeft = READS + READS_PER_CHARACTER * text.length();
    }

    Notes notes() {
        return notes;
    }

    boolean isLoose() {
        return loose;
    }

    /** Gives null, having read nothing, if the rule does not match. */
    <T> @Nullable T attempt(Supplier<@Nullable T> rule) {
        int from = at;
        Runnable forget = notes.checkpoint();
        try {
            return rule.get();
        } catch (Mismatch e) {
            rewind(from);
            forget.run();
            return null;
        }
    }

    int position() {
        skipSpace();
        return at;
    }

    void rewind(int position) {
        readsLeft -= at - position;
        at = position;
    }

    Mismatch mismatch() {
        farthest = Math.max(farthest, position());
        return new Mismatch();
    }

    /** From the farthest place at which something did not match. */
    String unread() {
        return text.substring(farthest).strip();
    }

    /** The next character, or -1 at the end. */
    int peek() {
        return position() < text.length() ? text.codePointAt(at) : -1;
    }

    boolean sees(String symbol) {
        return text.startsWith(symbol, position());
    }

    boolean take(String symbol) {
        boolean seen = sees(symbol);
        at += seen ? symbol.length() : 0;
        return seen;
    }

    void expect(String symbol) {
        if (!take(symbol)) {
            throw mismatch();
        }
    }

    boolean takeKeyword(String word) {
        if (takeWord(word)) {
            return true;
        }
        boolean glued = loose && take(word);
        if (glued) {
            notes.doubt("It is read with \"" + word
                    + "\" as a keyword, though no space follows it; put a name of several words in backticks");
        }
        return glued;
    }

    void expectKeyword(String word) {
        if (!takeKeyword(word)) {
            throw mismatch();
        }
    }

    /** Takes one whole word, or several with single spaces between. */
    boolean takeWord(String word) {
        int end = position() + word.length();
        return sees(word) && !(end < text.length() && isNamePart(text.codePointAt(end))) && take(word);
    }

    /** Gives the match, or null. */
    @Nullable
    String take(Pattern token) {
        Matcher matcher = token.matcher(text).region(position(), text.length());
        if (!matcher.lookingAt()) {
            return null;
        }
        at = matcher.end();
        return matcher.group();
    }

    /** The next word, reserved or not. It is empty if there is none. */
    String word() {
        int from = position();
        if (isNameStart(peek())) {
            while (at < text.length() && isNamePart(text.codePointAt(at))) {
                at += Character.charCount(text.codePointAt(at));
            }
        }
        return text.substring(from, at);
    }

    /** Words that are not reserved, with single spaces between. It is empty if there is none. */
    String words() {
        StringBuilder words = new StringBuilder();
        while (true) {
            int from = at;
            String word = word();
            if (word.isEmpty() || isReserved(word)) {
                rewind(from);
                return words.toString();
            }
            words.append(words.isEmpty() ? "" : " ").append(word);
        }
    }

    /** A word that is not reserved, or any text in backticks. */
    String name() {
        int from = position();
        if (take("`")) {
            at = text.indexOf('`', from + 1) + 1;
            if (at > from + 2) {
                return text.substring(from + 1, at - 1);
            }
        } else {
            String word = word();
            if (!word.isEmpty() && !isReserved(word)) {
                return word;
            }
        }
        at = from;
        throw mismatch();
    }

    /** The name of a field in a context, which without quotes is nearly anything up to its colon. */
    String key() {
        int from = position();
        int end = from;
        while (position() < text.length() && "\"{}:,[]`".indexOf(text.charAt(at)) < 0) {
            end = ++at;
        }
        return end > from ? text.substring(from, end) : name();
    }

    /** What stands between double quotes, with its escapes as they are. */
    String quoted() {
        expect("\"");
        int from = at;
        while (at < text.length() && text.charAt(at) != '"') {
            at += text.charAt(at) == '\\' ? 2 : 1;
        }
        if (at >= text.length()) {
            at = text.length();
            throw mismatch();
        }
        return text.substring(from, at++);
    }

    static boolean isReserved(String word) {
        return RESERVED.contains(word);
    }

    static boolean isNameStart(int point) {
        return point > Character.MAX_VALUE || (point > 0 && Character.isJavaIdentifierStart(point));
    }

    private static boolean isNamePart(int point) {
        return point > Character.MAX_VALUE || (Character.isJavaIdentifierPart(point) && !isSpace(point));
    }

    private static boolean isSpace(int point) {
        return (point >= '\t' && point <= '\r')
                || Character.isSpaceChar(point)
                || point == 0x85
                || point == 0x180E
                || point == 0x200B
                || point == 0xFEFF;
    }

    private void skipSpace() {
        if (--readsLeft < 0) {
            throw new FeelFailure(
                    "it is too intricate to read; check its brackets, or compute its parts in a set step");
        }
        while (at < text.length()) {
            if (isSpace(text.charAt(at))) {
                at++;
            } else if (text.startsWith("//", at)) {
                int end = text.indexOf('\n', at);
                at = end < 0 ? text.length() : end;
            } else if (text.startsWith("/*", at)) {
                int end = text.indexOf("*/", at + 2);
                if (end < 0) {
                    throw new FeelFailure("a comment has no end");
                }
                at = end + 2;
            } else {
                return;
            }
        }
    }
}
