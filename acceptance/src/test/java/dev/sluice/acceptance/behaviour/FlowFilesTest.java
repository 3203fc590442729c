package dev.sluice.acceptance.behaviour;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.Flow;
import dev.sluice.FlowFile;
import dev.sluice.Sluice;
import dev.sluice.acceptance.OnEveryStore;
import dev.sluice.acceptance.TestDatabase;
import dev.sluice.acceptance.TestStore;
import java.util.List;

class FlowFilesTest {
    @OnEveryStore
    void aFileThatGoesBackToEarlierContentIsPublishedOnlyIfFilesWin(TestStore store) {
        try (TestDatabase database = store.create()) {
            deploy(database, "first", false);
            deploy(database, "second", false);

            assertThat(deploy(database, "first", false))
                    .extracting(Flow::version, Flow::name)
                    .containsExactly(2, "second");
            for (int restart = 0; restart < 2; restart++) {
                assertThat(deploy(database, "first", true))
                        .extracting(Flow::version, Flow::name)
                        .containsExactly(3, "first");
            }
        }
    }

    private static Flow deploy(TestDatabase database, String name, boolean filesWin) {
        try (Sluice sluice = Sluice.builder()
                .store(database.source())
                .flows(List.of(FlowFile.of("{key: f, name: " + name + ", start: z, steps: {z: {type: end}}}")))
                .flowFilesWin(filesWin)
                .build()) {
            return sluice.flows().get("f");
        }
    }
}
