package dev.sluice.internal.json;

import com.fasterxml.jackson.core.JsonGenerationException;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.util.JsonGeneratorDelegate;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;

/** Refuses a number with too many digits before they are written out: {@code 1e9999} is six characters until then. */
final class DigitGuard extends JsonGeneratorDelegate {
    DigitGuard(JsonGenerator generator) {
        super(generator, false);
    }

    @Override
    public void writeNumber(BigDecimal number) throws IOException {
        check(number);
        super.writeNumber(number);
    }

    @Override
    public void writeNumber(BigInteger number) throws IOException {
        check(new BigDecimal(number));
        super.writeNumber(number);
    }

    private void check(BigDecimal number) throws JsonGenerationException {
        if (Numbers.digits(number) > Numbers.MAX_DIGITS) {
            throw new JsonGenerationException(Numbers.TOO_MANY_DIGITS, this);
        }
    }
}
