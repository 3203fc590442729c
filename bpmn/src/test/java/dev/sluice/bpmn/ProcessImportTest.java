package dev.sluice.bpmn;

import static dev.sluice.bpmn.Sketch.around;
import static dev.sluice.bpmn.Sketch.at;
import static dev.sluice.bpmn.Sketch.imported;
import static dev.sluice.bpmn.Sketch.process;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.ExternalTask;
import dev.sluice.FlowFile;
import dev.sluice.InFlight;
import dev.sluice.InvalidFlowException;
import dev.sluice.testkit.Stub;
import dev.sluice.testkit.TestEngine;
import dev.sluice.testkit.TestedInstance;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What the recorded cases leave out: code, forms, schedules and all that is written for people. */
class ProcessImportTest {
    @RegisterExtension
    final TestEngine engine = TestEngine.of();

    private TestedInstance run(FlowFile model, Map<String, ?> variables) {
        engine.publish(imported(model).file(), InFlight.KEEP);
        return engine.start("p", variables);
    }

    @Test
    void codeBecomesHandlersInTheOrderInWhichItRan() {
        FlowFile model = process("""
            <startEvent id='s'/>
            <serviceTask id='t' c:class='com.acme.Charge'><extensionElements>
              <c:executionListener event='end' expression='${audit.leave(execution)}'/>
              <c:executionListener event='start' delegateExpression='${opener}'/>
              <c:field name='currency' stringValue='EUR'/>
            </extensionElements></serviceTask>
            <scriptTask id='sum' scriptFormat='groovy' c:resultVariable='total'><script>a + b</script></scriptTask>
            <exclusiveGateway id='g' default='g_e'/>
            <sequenceFlow id='big' sourceRef='g' targetRef='review'><conditionExpression>${rules.isBig(total)}</conditionExpression></sequenceFlow>
            <userTask id='review'/><endEvent id='e'/>
            """, "s>t>sum>g>e");
        List<String> ran = new ArrayList<>();
        List<String> handlers = List.of("opener", "com.acme.Charge", "audit.leave", "p.sum", "p.g-compute");
        handlers.forEach(name -> engine.stub(name, task -> ran.add(name)));

        run(model, Map.of()).assertWaitingAt("review").assertVariable("total", true);

        assertThat(ran).isEqualTo(handlers);
        assertThat(at("/steps/t/input", model)).isEqualTo("{'currency':'EUR'}");
        assertThat(imported(model).handlers()).containsOnlyKeys(handlers);
        assertThat(imported(model).handlers().get("p.sum"))
                .containsExactly(new Note("sum", 8, "Does the work of the groovy script that follows.\na + b"));
    }

    @Test
    void inputsAreTheActivitysOwnAndOutputsLeaveIt() {
        TestedInstance instance = run(around("""
            <userTask id='t'><extensionElements><c:inputOutput>
              <c:inputParameter name='n'>${n + 1}</c:inputParameter>
              <c:inputParameter name='m'>${n * 10}</c:inputParameter>
              <c:inputParameter name='same'>inner</c:inputParameter>
              <c:outputParameter name='both'><c:list><c:value>${m}</c:value><c:map><c:entry key='k'>${answer}</c:entry></c:map></c:list></c:outputParameter>
              <c:outputParameter name='same'>${same}!</c:outputParameter>
            </c:inputOutput></extensionElements></userTask>\
            """), Map.of("n", 1));

        instance.complete("t", Map.of("answer", "yes", "n", 99)).assertCompleted();

        assertThat(new TreeMap<>(instance.get().variables()))
                .hasToString("{answer=yes, both=[20, {k=yes}], n=1, same=inner!}");
    }

    @Test
    void formFieldsBecomeAFormAndLanesCandidatesOnlyOnRequest() {
        FlowFile model = around("""
            <laneSet><lane name='Sales'><flowNodeRef>t</flowNodeRef></lane></laneSet>
            <userTask id='t' name='Check&#10;it' c:dueDate='P2D'><documentation>Look closely.</documentation><extensionElements><c:formData>
              <c:formField id='amount' label='Amount' type='long' defaultValue='5'>
                <c:validation><c:constraint name='required'/><c:constraint name='min' config='1'/></c:validation></c:formField>
              <c:formField id='tier' type='enum'><c:value id='g' name='Gold'/></c:formField>
            </c:formData></extensionElements></userTask>\
            """);

        assertThat(at("/steps/t", model))
                .isEqualTo("{'type':'external','name':'Check it','description':'Look"
                        + " closely.','due':'P2D','form':{'type':'object',"
                        + "'properties':{'amount':{'type':'integer','title':'Amount','default':5,'minimum':1},'tier':{'type':'string','oneOf':[{'const':'g','title':'Gold'}]}},"
                        + "'required':['amount']},'next':'e','metadata':{'lane':'Sales'}}");
        assertThat(new BpmnImporter()
                        .withLanesAsCandidates()
                        .convert(model)
                        .getFirst()
                        .yaml())
                .contains("candidates: [Sales]");
    }

    @Test
    void aStartsFormIsTheFlowsAndItsDefaultsHoldForEveryStart() {
        FlowFile model = process("<startEvent id='s'><extensionElements><f:formProperty id='days' type='long'"
                + " default='3'/></extensionElements></startEvent>");

        assertThat(at("/form/properties", model)).isEqualTo("{'days':{'type':'integer','default':3}}");
        run(model, Map.of()).assertVariable("days", 3);
    }

    @Test
    void candidatesAndDueDatesMayBeComputed() {
        run(
                        around("<userTask id='t' f:candidateGroups='${groups}'"
                                + " f:dueDate='${dateTime().plusDays(2).toDate()}'/>"),
                        Map.of("groups", "a, b"))
                .assertWaitingAt("t");

        ExternalTask task =
                engine.sluice().tasks().query().page(1, null).items().getFirst();
        assertThat(task.candidates()).containsExactly("a", "b");
        assertThat(task.dueAt()).isEqualTo(engine.now().plus(Duration.ofDays(2)));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
        0 15 10 ? * 2-6       | {'cron':'15 10 * * 1-5','missed':'last'}
        0 0/20 8-20 1/1 * ? * | {'cron':'0-59/20 8-20 * * *','missed':'last'}
        0 0 12 ? * 6#3        | {'cron':'0 12 * * 5#3','missed':'last'}
        0 0 12 ? * 1L         | {'cron':'0 12 * * 0L','missed':'last'}
        0 0 0 LW JAN ?        | {'cron':'0 0 LW JAN *','missed':'last'}
        0/5 * * * * ?         | {'every':'5s','missed':'last'}
        R/2030-01-01T09:00:00Z/P1D | {'at':'2030-01-01T09:00:00Z','every':'P1D'}
        """)
    void schedules(String cycle, String trigger) {
        assertThat(at("/triggers/s", scheduled(cycle))).isEqualTo(trigger);
    }

    @Test
    void aScheduleForOtherYearsDoesNoWork() {
        engine.publish(imported(scheduled("0 0 1 * * ? 2046")).file(), InFlight.KEEP);
        engine.advance("1d");
        engine.latest("p").assertCompleted().assertNotPassed("t");
    }

    private static FlowFile scheduled(String cycle) {
        return process(
                "<startEvent id='s'><timerEventDefinition><timeCycle>%s</timeCycle></timerEventDefinition></startEvent><userTask id='t'/>"
                        .formatted(cycle),
                "s>t");
    }

    @Test
    void aCycleRepeatsAsOftenAsItSays() {
        Stub reminders = engine.stubWorker("remind");
        TestedInstance instance = run(process("""
            <startEvent id='s'/><userTask id='t'/><serviceTask id='r' c:type='external' c:topic='remind'/>
            <boundaryEvent id='b' attachedToRef='t' cancelActivity='false'><timerEventDefinition><timeCycle>R2/P1D</timeCycle></timerEventDefinition></boundaryEvent>
            """, "s>t", "b>r"), Map.of());

        engine.advance("5d");

        instance.assertWaitingAt("t");
        assertThat(reminders.calls()).hasSize(2);
    }

    @Test
    void aConditionThatIsWaitedForDoesNotHoldForAMissingVariable() {
        TestedInstance instance = run(
                around("<intermediateCatchEvent id='t'><conditionalEventDefinition><condition>${!blocked or level >"
                        + " 3}</condition></conditionalEventDefinition></intermediateCatchEvent>"),
                Map.of("level", 5));
        instance.assertWaitingAt("t");

        engine.sluice().instances().changeVariables(instance.get().id(), Map.of("blocked", true), List.of());
        engine.settle();
        instance.assertCompleted();
    }

    @Test
    void retryCycles() {
        String task = "<serviceTask id='t'"
                + " c:class='A'><extensionElements><c:failedJobRetryTimeCycle>%s</c:failedJobRetryTimeCycle></extensionElements></serviceTask>";
        assertThat(at("/steps/t/retry", around(task.formatted("R5/PT2H"))))
                .isEqualTo("{'attempts':5,'delays':['PT2H']}");
        assertThat(at("/steps/t/retry", around(task.formatted("PT1M, PT5M"))))
                .isEqualTo("{'attempts':3,'delays':['PT1M','PT5M']}");
    }

    @Test
    void camunda8sTypesAndFeelAreTakenAsTheyAre() {
        engine.stubWorker("price", task -> Map.of("cost", 2));
        run(around("""
            <serviceTask id='t'><extensionElements><z:taskDefinition type='price' retries='7'/>
              <z:ioMapping><z:input source='=line.sku' target='request.sku'/></z:ioMapping></extensionElements>
              <multiInstanceLoopCharacteristics isSequential='true'><extensionElements>
                <z:loopCharacteristics inputCollection='=lines[n > 0]' inputElement='line' outputCollection='costs' outputElement='=cost * line.n'/>
              </extensionElements></multiInstanceLoopCharacteristics></serviceTask>\
            """), Map.of("lines", List.of(Map.of("n", 3), Map.of("n", 0), Map.of("n", 4))))
                .assertVariable("costs", List.of(6, 8));
    }

    @Test
    void gatewaysThatBelongTogetherAreAPair() {
        String nodes =
                "<startEvent id='s'/><parallelGateway id='f'/><userTask id='a'/><userTask id='b'/><parallelGateway"
                        + " id='j'/><endEvent id='e'/>";
        assertThat(at("/steps/f", process(nodes, "s>f>a>j>e", "f>b>j")))
                .isEqualTo("{'type':'fork','branches':['a','b'],'join':'j'}");
        assertThat(at("/steps/j", process(nodes, "s>f>a>j>e", "f>b>j", "a>b")))
                .isEqualTo("{'type':'join','count':2,'next':'e'}");
    }

    @Test
    void whatIsNotUnderstoodIsNotedWithItsElementAndLine() {
        assertThat(imported(around("""
            <userTask id='t' f:skipExpression='${skip}' c:asyncBefore='true'>
              <extensionElements><c:newThing mode='odd'/></extensionElements>
              <standardLoopCharacteristics/></userTask>\
            """)).notes())
                .containsExactly(
                        new Note("t", 2, "The setting skipExpression=\"${skip}\" is left out"),
                        new Note("t", 3, "The element newThing is left out: odd"),
                        new Note("t", 4, "The element standardLoopCharacteristics is left out"));
    }

    @Test
    void aFlowThatWouldDoSomethingElseCannotBePublishedByOversight() {
        ImportedFlow draft = imported(process(
                "<startEvent id='s'/><userTask id='t'/>\n<sequenceFlow id='lost' sourceRef='t' targetRef='nowhere'/>",
                "s>t"));

        assertThat(draft.problems())
                .singleElement()
                .matches(problem -> problem.element().equals("lost") && problem.line() == 3);
        assertThatThrownBy(() -> engine.publish(draft.file(), InFlight.KEEP)).isInstanceOf(InvalidFlowException.class);
    }
}
