package dev.sluice.internal.state.throttle;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class StartLogTest {
    @Test
    void aLogThatMergesItsEntriesNeverPassesItsRateAndLosesLittleOfIt() {
        Rate rate = Rate.parse("1000/min");
        for (long seed = 0; seed < 3; seed++) {
            Random random = new Random(seed);
            StartLog log = StartLog.EMPTY;
            List<Long> began = new ArrayList<>();
            for (long now = 0; now < 6 * rate.periodMillis(); now += 1 + random.nextInt(100)) {
                log = log.within(rate, now);
                assertThat(log.opensAt(rate) <= now).isEqualTo(log.total() < rate.count());
                int count = (int) Math.min(1 + random.nextInt(2), rate.count() - log.total());
                log = log.plus(now, count);
                if (count > 0 && random.nextInt(10) == 0) {
                    log = log.minusOne(now);
                    count--;
                }
                began.addAll(Collections.nCopies(count, now));
                assertThat(log.entries().size()).isLessThanOrEqualTo(StartLog.MOST_ENTRIES);
            }

            for (int first = 0; first + rate.count() < began.size(); first++) {
                assertThat(began.get(first + rate.count()) - began.get(first))
                        .isGreaterThanOrEqualTo(rate.periodMillis());
            }
            assertThat(began.size()).isGreaterThan(5_850);
        }
    }
}
