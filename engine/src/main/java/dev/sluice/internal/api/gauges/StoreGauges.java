package dev.sluice.internal.api.gauges;

import dev.sluice.SluiceException;
import dev.sluice.internal.runtime.observe.Gauges;
import dev.sluice.internal.runtime.observe.Metric;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The gauges of the whole store, which every node gives alike. A store that is away is waited for once, not for each. */
record StoreGauges(List<Gauges> parts) implements Gauges {
    private static final Logger LOG = LoggerFactory.getLogger(StoreGauges.class);

    @Override
    public List<Metric> metrics() {
        return parts.stream().flatMap(part -> part.metrics().stream()).toList();
    }

    @Override
    public void read(Reading reading) {
        try {
            parts.forEach(part -> part.read(reading));
        } catch (SluiceException e) {
            LOG.debug("The store could not be read for its metrics", e);
        }
    }
}
