package dev.sluice.internal.runtime.observe;

import io.opentelemetry.api.common.Attributes;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;

/** All metrics of a node, and the libraries that they are reported through. Either may be added first. */
public final class Instruments {
    /** A count or a histogram. */
    static final class Instrument {
        private final Metric metric;
        private final boolean beginsAtZero;
        private final List<Meters.Recorder> recorders = new CopyOnWriteArrayList<>();

        private Instrument(Metric metric, boolean beginsAtZero) {
            this.metric = metric;
            this.beginsAtZero = beginsAtZero;
        }

        private void reportTo(Meters library) {
            Meters.Recorder recorder = library.recorder(metric);
            if (beginsAtZero) {
                recorder.record(0, Attributes.empty());
            }
            recorders.add(recorder);
        }

        void record(double value, Attributes labels) {
            for (Meters.Recorder recorder : recorders) {
                recorder.record(value, labels);
            }
        }
    }

    private final List<Instrument> instruments = new ArrayList<>();
    private final List<Gauges> observed = new ArrayList<>();
    private final List<Meters> libraries = new CopyOnWriteArrayList<>();
    private final List<Runnable> endings = new ArrayList<>();
    private final Lock lock = new ReentrantLock();

    public void reportTo(Meters library) {
        locked(() -> {
            instruments.forEach(instrument -> instrument.reportTo(library));
            observed.forEach(gauges -> endings.add(library.observe(gauges)));
            libraries.add(library);
        });
    }

    public void observe(Gauges gauges) {
        locked(() -> {
            observed.add(gauges);
            libraries.forEach(library -> endings.add(library.observe(gauges)));
        });
    }

    /** The gauges read the store, so this comes before it is closed. */
    public void stopObserving() {
        locked(() -> {
            endings.forEach(Runnable::run);
            endings.clear();
            observed.clear();
        });
    }

    boolean areReported() {
        return !libraries.isEmpty();
    }

    /** Each series appears with its first value. */
    Instrument add(Metric metric) {
        return add(new Instrument(metric, false));
    }

    /** For a count without labels, whose one series is there from the start. */
    Instrument addAtZero(Metric metric) {
        return add(new Instrument(metric, true));
    }

    private Instrument add(Instrument instrument) {
        locked(() -> {
            instruments.add(instrument);
            libraries.forEach(instrument::reportTo);
        });
        return instrument;
    }

    private void locked(Runnable work) {
        lock.lock();
        try {
            work.run();
        } finally {
            lock.unlock();
        }
    }
}
