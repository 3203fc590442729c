package dev.sluice.internal.expression.feel.value;

/** Builds text of a length that is not known beforehand, paying for each piece before it is added. */
public final class TextBuilder {
    /** Two bytes, in a buffer that doubles as it grows and is copied at the end. */
    private static final int BYTES_PER_CHARACTER = 4;

    private final StringBuilder text = new StringBuilder();
    private final Budget budget;

    public TextBuilder(Budget budget) {
        this.budget = budget;
        budget.text(0);
    }

    public TextBuilder add(CharSequence piece) {
        return add(piece, 0, piece.length());
    }

    public TextBuilder add(CharSequence piece, int from, int to) {
        budget.checkSize((long) text.length() + to - from);
        budget.scan(to - from);
        budget.hold((long) BYTES_PER_CHARACTER * (to - from));
        text.append(piece, from, to);
        return this;
    }

    public String build() {
        return text.toString();
    }
}
