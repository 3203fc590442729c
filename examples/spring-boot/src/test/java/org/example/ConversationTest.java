package org.example;

import dev.sluice.NewInstance;
import dev.sluice.testkit.TestEngine;
import dev.sluice.testkit.TestedInstance;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class ConversationTest {

    @RegisterExtension
    final TestEngine engine = TestEngine.of(Path.of("src/main/resources/flows"))
            .with(builder -> builder.handler("close-conversation", new CloseConversation()));

    @Test
    void fiveDaysOfSilenceCloseIt() {
        TestedInstance conversation =
                engine.start(NewInstance.of("conversation").businessKey("c-1"));
        engine.advance("4d");
        conversation.assertWaitingAt("await-reply");
        engine.advance("1d");
        conversation.assertCompleted().assertVariable("note", "c-1 had no reply");
    }
}
