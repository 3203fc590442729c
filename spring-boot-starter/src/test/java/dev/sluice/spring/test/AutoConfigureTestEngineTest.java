package dev.sluice.spring.test;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.Event;
import dev.sluice.Events;
import dev.sluice.FlowFile;
import dev.sluice.Handler;
import dev.sluice.NewInstance;
import dev.sluice.spring.SluiceAutoConfiguration;
import dev.sluice.spring.SluiceCustomizer;
import dev.sluice.testkit.TestEngine;
import dev.sluice.testkit.TestedInstance;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.RepeatedTest;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.context.annotation.Bean;

@SpringBootTest(classes = AutoConfigureTestEngineTest.Application.class)
@AutoConfigureTestEngine
class AutoConfigureTestEngineTest {

    @ImportAutoConfiguration(SluiceAutoConfiguration.class)
    static class Application {
        @Bean
        Handler greeter() {
            return task -> "hello";
        }

        @Bean
        SluiceCustomizer waiting() {
            return builder -> builder.flows(List.of(FlowFile.of("""
                    key: waiting
                    start: reply
                    steps:
                      reply: { type: receive, event: reply, next: z, catch: { late: { after: 5d, next: greet } } }
                      greet: { type: call, flow: greet, next: z }
                      z: { type: end }
                    """)));
        }
    }

    @Autowired
    private TestEngine engine;

    /** The second run would meet whatever the first has left. */
    @RepeatedTest(2)
    void eachTestHasTheApplicationsHandlersAndAnEmptyStore() {
        assertThat(engine.sluice().instances().query().count()).isZero();
        TestedInstance waiting = engine.start(NewInstance.of("waiting").id("w").businessKey("k"));
        waiting.assertWaitingAt("reply");
        engine.advance("5d");
        waiting.assertCompleted();
        engine.latest("greet").assertVariable("greeting", "hello");

        assertThat(engine.sluice()
                        .events()
                        .send(Event.of("reply").key("k").id("e"))
                        .outcome())
                .isEqualTo(Events.Outcome.KEPT);
        engine.stub("greeter", task -> "stubbed");
        engine.start("greet", Map.of()).assertVariable("greeting", "stubbed");
        engine.stub("greeter").hang();
        engine.start("greet", Map.of());
    }
}
