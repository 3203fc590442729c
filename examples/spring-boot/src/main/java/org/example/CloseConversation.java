package org.example;

import dev.sluice.Handler;
import dev.sluice.TaskContext;
import org.springframework.stereotype.Component;

/** The flow finds it by the bean's name. */
@Component("close-conversation")
class CloseConversation implements Handler {

    @Override
    public Object handle(TaskContext task) {
        return task.businessKey() + " had no reply";
    }
}
