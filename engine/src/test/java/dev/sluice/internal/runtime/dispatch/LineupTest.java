package dev.sluice.internal.runtime.dispatch;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.internal.state.QueueName;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class LineupTest {
    @Test
    void aBacklogOfAHighPriorityHoldsBackLowerOnesButNotTheFlowsUpkeep() {
        Lineup lineup = new Lineup(Stream.of("f/ENGINE^1/", "f/ENGINE^9/", "f/SYSTEM/", "f/ENGINE/")
                .map(QueueName::parse)
                .toList());
        List<String> served = new ArrayList<>();
        while (lineup.size() > 0) {
            served.add(lineup.next().text());
        }

        assertThat(served).containsExactly("f/ENGINE^9/", "f/SYSTEM/", "f/ENGINE/");
    }
}
