package dev.sluice.internal.runtime.support;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class SlotsTest {

    private final Slots slots = new Slots(8, true, () -> {});
    private final Slots.Turn first = slots.takeAhead("flow", 0, null);

    @Test
    void aSlotThatIsHandedOnCountsOnceAndIsBusyUntilBothHaveEnded() {
        Slots.Turn second = slots.takeAhead("flow", 0, first);
        assertThat(slots.free()).isEqualTo(7);
        second.end();
        assertThat(slots.isIdleBut(0)).isFalse();
        first.end();
        assertThat(slots.free()).isEqualTo(8);
        assertThat(slots.isIdleBut(0)).isTrue();
    }

    @Test
    void aSlotGoesBackToItsHolderIfTheCommitFails() {
        slots.takeAhead("flow", 0, first).cancel(first);
        assertThat(slots.free()).isEqualTo(7);
        slots.takeAhead("flow", 0, first).cancel(first);
        first.end();
        assertThat(slots.free()).isEqualTo(8);
        assertThat(slots.isIdleBut(0)).isTrue();
    }

    @Test
    void howeverManyFlowsHangAnotherGetsASlot() {
        Slots usual = new Slots(256, false, () -> {});
        assertThat(usual.take("first", 300)).isEqualTo(224);
        assertThat(usual.take("first", 300)).isZero();
        for (int flow = 0; flow < 1_000; flow++) {
            assertThat(usual.take("flow" + flow, 300)).isBetween(1, 4);
            assertThat(usual.take("flow" + flow, 300)).isZero();
        }
    }

    @Test
    void aCapacityThatWasSetIsRationedAndNeverPassed() {
        Slots strict = new Slots(256, true, () -> {});
        List<Integer> taken = IntStream.range(0, 40)
                .mapToObj(flow -> strict.take("flow" + flow, 300))
                .toList();
        assertThat(taken.subList(0, 17)).doesNotContain(0);
        assertThat(taken.stream().mapToInt(Integer::intValue).sum()).isEqualTo(256);
    }
}
