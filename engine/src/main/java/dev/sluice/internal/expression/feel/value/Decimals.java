package dev.sluice.internal.expression.feel.value;

import dev.sluice.internal.json.Numbers;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.math.RoundingMode;

/** FEEL's numbers: decimal, and computed to 34 digits. */
public final class Decimals {
    public static final MathContext PRECISION = MathContext.DECIMAL128;

    /** Dividing takes many times as long as adding. */
    private static final int STEPS_PER_DIVISION = 12;

    private static final int STEPS_PER_POWER = 100;
    private static final BigDecimal LARGEST_EXPONENT = BigDecimal.valueOf(999_999_999);

    private Decimals() {}

    /** Gives an operand, and charges for its length if that is out of the ordinary. */
    public static BigDecimal of(Number number, Budget budget) {
        if (number instanceof Integer || number instanceof Long) {
            return BigDecimal.valueOf(number.longValue());
        }
        BigDecimal decimal = number instanceof BigInteger whole ? new BigDecimal(whole) : Numbers.decimal(number);
        long digits = Numbers.digits(decimal);
        if (digits > 2L * PRECISION.getPrecision()) {
            budget.steps(digits);
        }
        return decimal;
    }

    /** Holds a result to the digits that can be stored. */
    public static BigDecimal checked(BigDecimal number) {
        if (Numbers.digits(number) <= Numbers.MAX_DIGITS) {
            return number;
        }
        if (number.signum() != 0) {
            throw new FeelFailure(Numbers.TOO_MANY_DIGITS);
        }
        return BigDecimal.ZERO;
    }

    /** Reading digits takes time in the square of their count. */
    public static BigDecimal parse(String text) {
        try {
            if (text.length() <= 2 * Numbers.MAX_DIGITS) {
                return checked(new BigDecimal(text));
            }
        } catch (NumberFormatException e) {
            throw new FeelFailure("Can't read " + Texts.describe(text) + " as a number");
        }
        throw new FeelFailure(Numbers.TOO_MANY_DIGITS);
    }

    public static BigDecimal ofDouble(double number) {
        if (!Double.isFinite(number)) {
            throw new FeelFailure("The result is not a finite number");
        }
        return BigDecimal.valueOf(number);
    }

    public static boolean isWhole(BigDecimal number) {
        return number.scale() <= 0 || number.setScale(0, RoundingMode.DOWN).compareTo(number) == 0;
    }

    public static BigDecimal divide(BigDecimal dividend, BigDecimal divisor, Budget budget) {
        if (divisor.signum() == 0) {
            throw new FeelFailure("Can't divide by zero");
        }
        budget.steps(STEPS_PER_DIVISION);
        return checked(dividend.divide(divisor, PRECISION));
    }

    static BigDecimal power(BigDecimal base, BigDecimal exponent, Budget budget) {
        if (!isWhole(exponent)) {
            budget.steps(STEPS_PER_DIVISION);
            return ofDouble(StrictMath.pow(base.doubleValue(), exponent.doubleValue()));
        }
        if (exponent.abs().compareTo(LARGEST_EXPONENT) > 0) {
            throw new FeelFailure("The exponent is too large");
        }
        budget.steps(Math.min(Math.abs(exponent.longValue()), STEPS_PER_POWER));
        return checked(base.round(PRECISION).pow(exponent.intValue(), PRECISION));
    }
}
