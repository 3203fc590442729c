package dev.sluice.bench.harness;

/** The flows as BPMN. The handler must call {@link Probe#lastStep} for the activity {@link #LAST}. */
public record Bpmn(String vendorNamespace, Class<?> handler) {
    public static final String LAST = "last";

    public String straight() {
        return sequence("straight", calling(""));
    }

    /** {@code async} is the vendor's attributes for a task with a commit before it. */
    public String chain(String async) {
        return sequence("chain", calling(async));
    }

    public String externalChain(String topic) {
        return sequence("chain", "x:type='external' x:topic='" + topic + "'");
    }

    public String fanout(String async) {
        StringBuilder body = new StringBuilder("<parallelGateway id='fork'/><parallelGateway id='join'/>");
        for (int i = 1; i <= 8; i++) {
            body.append(task("t" + i, async)).append(edge("fork", "t" + i)).append(edge("t" + i, "join"));
        }
        return process(
                "fanout", body + edge("start", "fork") + edge("join", LAST) + task(LAST, "") + edge(LAST, "end"));
    }

    public String userTask() {
        return process("wait", edge("start", "user") + "<userTask id='user'/>" + edge("user", "end"));
    }

    public String timer(int days) {
        String timer = """
                <intermediateCatchEvent id='sleep'>
                  <timerEventDefinition><timeDuration>P%dD</timeDuration></timerEventDefinition>
                </intermediateCatchEvent>""".formatted(days);
        return process("timer", edge("start", "sleep") + timer + edge("sleep", "end"));
    }

    private String sequence(String key, String attributes) {
        StringBuilder body = new StringBuilder();
        String previous = "start";
        for (int i = 1; i <= 10; i++) {
            String id = i == 10 ? LAST : "t" + i;
            body.append(edge(previous, id)).append("<serviceTask id='%s' %s/>".formatted(id, attributes));
            previous = id;
        }
        return process(key, body + edge(previous, "end"));
    }

    private String task(String id, String attributes) {
        return "<serviceTask id='%s' %s/>".formatted(id, calling(attributes));
    }

    private String calling(String attributes) {
        return "x:class='%s' %s".formatted(handler.getName(), attributes);
    }

    private static String edge(String from, String to) {
        return "<sequenceFlow id='%1$s-%2$s' sourceRef='%1$s' targetRef='%2$s'/>".formatted(from, to);
    }

    private String process(String key, String body) {
        return """
                <?xml version="1.0" encoding="UTF-8"?>
                <definitions xmlns="http://www.omg.org/spec/BPMN/20100524/MODEL" xmlns:x="%s" targetNamespace="bench">
                  <process id="%s" isExecutable="true"><startEvent id="start"/>%s<endEvent id="end"/></process>
                </definitions>""".formatted(vendorNamespace, key, body);
    }
}
