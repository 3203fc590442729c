package dev.sluice.internal.json;

import java.math.BigDecimal;
import java.math.BigInteger;

/** Keeps numbers to a size that can be written out in full and read back. */
public final class Numbers {
    /** A little under what the JSON parser accepts, which leaves room for a sign and a point. */
    public static final int MAX_DIGITS = 990;

    public static final String TOO_MANY_DIGITS = "A number may have at most " + MAX_DIGITS + " digits when written out";

    private Numbers() {}

    /** How many digits the number has when it is written without an exponent. */
    public static long digits(BigDecimal number) {
        long scale = number.scale();
        return Math.max(number.precision() - scale, 1) + Math.max(scale, 0);
    }

    /** Throws {@link IllegalArgumentException} if the number is not finite or has too many digits. */
    public static BigDecimal decimal(Number number) {
        BigDecimal decimal = switch (number) {
            case BigDecimal exact -> exact;
            case Integer small -> BigDecimal.valueOf(small);
            default -> new BigDecimal(number.toString());
        };
        if (digits(decimal) > MAX_DIGITS) {
            throw new IllegalArgumentException(TOO_MANY_DIGITS);
        }
        return decimal;
    }

    /** Gives the type that parsing the number's JSON text would. */
    public static Number plain(BigDecimal number) {
        if (decimal(number).scale() > 0) {
            return number;
        }
        BigInteger whole = number.toBigInteger();
        if (whole.bitLength() < Integer.SIZE) {
            return whole.intValue();
        }
        return whole.bitLength() < Long.SIZE ? (Number) whole.longValue() : whole;
    }
}
