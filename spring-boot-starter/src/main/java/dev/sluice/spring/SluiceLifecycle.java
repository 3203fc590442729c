package dev.sluice.spring;

import dev.sluice.Sluice;
import org.springframework.context.SmartLifecycle;

/** The engine works from when all beans are ready until the web server has answered its last request. */
final class SluiceLifecycle implements SmartLifecycle {

    /** Boot's web server is at 2,048 below the default. */
    private static final int BEFORE_THE_WEB_SERVER = DEFAULT_PHASE - 4_096;

    private final Sluice sluice;
    private volatile boolean running;

    SluiceLifecycle(Sluice sluice) {
        this.sluice = sluice;
    }

    @Override
    public void start() {
        sluice.start();
        running = true;
    }

    @Override
    public void stop() {
        running = false;
        sluice.close();
    }

    @Override
    public boolean isRunning() {
        return running;
    }

    @Override
    public int getPhase() {
        return BEFORE_THE_WEB_SERVER;
    }

    /** Spring 7 asks this before it pauses a cached test context. A closed engine could not be started again. */
    public boolean isPauseable() {
        return false;
    }
}
